import path from 'node:path';
import { AGENT_MARKS, TASK_MARK, type ByProcess, type Marks } from '../details.ts';
import type { ObservedProcess } from '../observation.ts';
import type { Channel } from './procfs-descriptors.ts';
import { readUnixSockets, type Peers } from './procfs-sockets.ts';

const HANDLER = '/chrome_crashpad_handler';
/** Its end of a pair of sockets, whose other end stays with the program that started it. */
const CLIENT_FD = /^--initial-client-fd=(\d+)$/;

/**
 * Chromium overwrites its environment with its title. The crash handler that it started first has an intact copy,
 * but has detached itself, so only their socket shows whose it is. Gives the marks of each such browser.
 */
export async function recoverMarks(
  found: ByProcess<Marks>,
  channelsOf: (subject: ObservedProcess) => Channel[],
  peers: Peers,
): Promise<ByProcess<Marks>> {
  const recovered: ByProcess<Marks> = new Map();
  const allHandlers = [...found.keys()].filter(({ executable }) => executable?.endsWith(HANDLER));
  const handlers = allHandlers.flatMap((handler) => {
    const marks = found.get(handler) ?? {};
    const inode = clientSocketOf(handler, channelsOf(handler));
    return inode && mayBeFromAgent(marks) ? { handler, marks, inode } : [];
  });
  if (handlers.length === 0) return recovered;

  const inodes = handlers.map(({ inode }) => inode);
  const peerOf = await peers.of(inodes, readUnixSockets());
  const byFarEnd = new Map(handlers.map((each) => [peerOf.get(each.inode), each]));
  for (const [subject, own] of found) {
    if (Object.keys(own).length > 0) continue;
    const link = channelsOf(subject)
      .map(({ inode }) => byFarEnd.get(inode))
      .find(Boolean);
    if (link && areInstalledTogether(subject, link.handler)) recovered.set(subject, link.marks);
  }
  return recovered;
}

/** A person's own browser is not worth a run of `ss`. */
function mayBeFromAgent(marks: Marks): boolean {
  return [...AGENT_MARKS, TASK_MARK].some((name) => marks[name]);
}

function clientSocketOf({ argv }: ObservedProcess, channels: Channel[]): string | undefined {
  const number = argv.map((argument) => CLIENT_FD.exec(argument)?.[1]).find(Boolean);
  return channels.find(({ fd, kind }) => kind === 'socket' && fd === Number(number))?.inode;
}

/** Any program that the browser opens might inherit the socket. */
function areInstalledTogether(one: ObservedProcess, other: ObservedProcess): boolean {
  return path.dirname(one.executable ?? '') === path.dirname(other.executable ?? '');
}
