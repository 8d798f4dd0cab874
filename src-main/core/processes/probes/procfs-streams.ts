import { lstatSync, constants } from 'node:fs';
import { logFailure } from '../../../system/log.ts';
import { runWithin } from '../../../system/run-within.ts';
import type { ByProcess, Stream, Streams } from '../details.ts';
import { STDIN, STDOUT, type ObservedProcess, type ObservedPty } from '../observation.ts';
import type { Channel } from './procfs-descriptors.ts';
import type { Reading } from './procfs-process.ts';
import { unlessUnreadable } from './procfs-read.ts';
import { NO_PEER, readUnixSockets, type Peers } from './procfs-sockets.ts';

/**
 * Prints those of its arguments whose pipe has lost its other end. Node cannot poll a descriptor without reading
 * from it, and `read -t 0` does just that. The end that is written to turns readable only on an error.
 */
const POLL_PIPES = `for end; do
  case $end in */0) read -t 0 <"$end" ;; *) read -t 0 0>>"$end" ;; esac && echo "$end"
done`;
/** It takes milliseconds, so it is stuck. */
const POLL_LIMIT_MS = 5000;

/** A pipe or a socket on the stdin or stdout of a process. */
interface End extends Channel {
  pid: number;
}

interface FarEnd {
  holders: number[];
  isDeserted: boolean;
}

export async function readStreams(
  subjects: ObservedProcess[],
  { readings, ptys }: { readings: Map<number, Reading>; ptys: ObservedPty[] },
  peers: Peers,
): Promise<ByProcess<Streams>> {
  const endsOf = new Map(subjects.map((each) => [each, endsOn(each.pid, readings, [STDIN, STDOUT])]));
  const ends = [...endsOf.values()].flat();
  const holders = ends.length > 0 ? indexHolders(readings) : new Map<string, End[]>();
  const sockets = ends.filter(({ kind }) => kind === 'socket');
  const pipes = ends.filter(({ kind }) => kind === 'pipe');
  const found = await Promise.all([followSockets(sockets, holders, peers), followPipes(pipes, holders)]);
  const farEnds = new Map(found.flat());
  const closed = new Set(ptys.filter(({ master }) => master === 'closed').map(({ id }) => id));

  const streams: ByProcess<Streams> = new Map();
  for (const [subject, own] of endsOf) {
    const farEndOf = (stream: number): FarEnd | undefined => {
      const end = own.find(({ fd }) => fd === stream);
      return end && farEnds.get(end);
    };
    const describe = (stream: number): Stream => {
      if (farEndOf(stream)?.isDeserted) return 'deserted';
      const isRevoked = subject.descriptors?.some(({ fd, pty }) => fd === stream && closed.has(pty));
      return isRevoked ? 'revoked' : 'other';
    };
    const feeders = farEndOf(STDIN)?.holders ?? [];
    streams.set(subject, { stdin: describe(STDIN), stdout: describe(STDOUT), feeders });
  }
  return streams;
}

function endsOn(pid: number, readings: Map<number, Reading>, fds: number[]): End[] {
  const channels = readings.get(pid)?.details.channels ?? [];
  return channels.filter(({ fd }) => fds.includes(fd)).map((channel) => ({ ...channel, pid }));
}

/** By inode. Pipes and sockets draw theirs from one counter. */
function indexHolders(readings: Map<number, Reading>): Map<string, End[]> {
  const holders = new Map<string, End[]>();
  for (const [pid, { details }] of readings) {
    for (const { fd, kind, inode } of details.channels) {
      const others = holders.get(inode) ?? [];
      others.push({ pid, fd, kind, inode });
      holders.set(inode, others);
    }
  }
  return holders;
}

async function followSockets(
  ends: End[],
  holders: Map<string, End[]>,
  peers: Peers,
): Promise<[End, FarEnd][]> {
  if (ends.length === 0) return [];
  const table = readUnixSockets();
  const connected = ends.filter(({ inode }) => table.get(inode)?.isConnected);
  const inodes = connected.map(({ inode }) => inode);
  const peerOf = await peers.of(inodes, table);
  return connected.map((end) => {
    const peer = peerOf.get(end.inode) ?? '';
    // A connection that is yet to be accepted has no peer for `ss` either, but has its reference.
    const isDeserted = peer === NO_PEER && table.get(end.inode)?.seemsDeserted === true;
    return [end, { holders: (holders.get(peer) ?? []).map(({ pid }) => pid), isDeserted }];
  });
}

async function followPipes(ends: End[], holders: Map<string, End[]>): Promise<[End, FarEnd][]> {
  const farHolders = ends.map((end): [End, number[]] => {
    const wanted = end.fd === STDIN ? constants.S_IWUSR : constants.S_IRUSR;
    const others = (holders.get(end.inode) ?? []).filter((other) => (modeOf(other) & wanted) !== 0);
    return [end, others.map(({ pid }) => pid)];
  });
  // The other end may be with a process that we cannot see or read, so the kernel has the last word.
  const unheld = farHolders.filter(([, pids]) => pids.length === 0).map(([end]) => pathOf(end));
  const deserted = await pollPipes(unheld);
  return farHolders.map(([end, pids]) => [end, { holders: pids, isDeserted: deserted.has(pathOf(end)) }]);
}

/** A descriptor's link has the permissions with which it was opened. */
function modeOf(end: End): number {
  return unlessUnreadable(() => lstatSync(pathOf(end)).mode) ?? 0;
}

function pathOf({ pid, fd }: End): string {
  return `/proc/${pid}/fd/${fd}`;
}

async function pollPipes(paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  try {
    const terms = { limitMs: POLL_LIMIT_MS, env: { PATH: `${process.env.PATH}:/usr/bin:/bin` } };
    const { stdout } = await runWithin('bash', ['--norc', '-c', POLL_PIPES, 'honk', ...paths], terms);
    return new Set(stdout.split('\n'));
  } catch (error) {
    logFailure('Without bash, no tool server on pipes is proved stranded', error);
    return new Set();
  }
}
