import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { ifVisible } from './files.ts';
import { runWithin } from './run-within.ts';

/** lsof reads every process, as it does for a scan. */
const LSOF_LIMIT_MS = 5000;
/** A row of /proc/net/unix whose flags say that it accepts connections: its inode and its path. */
const LISTENING = /^\S+ \S+ \S+ 00010000 \S+ \S+ +(\d+) (.*)$/gm;

/** The process that listens on a socket, where it can be seen. It is for looking at, and never for a signal. */
export async function findListener(
  file: string,
  platform: NodeJS.Platform = process.platform,
): Promise<number | null> {
  const pids = platform === 'linux' ? findInProcfs(file) : await findWithLsof(file);
  // A socket that was deleted keeps its name, so there may be two.
  return pids.length === 1 ? Number(pids[0]) : null;
}

function findInProcfs(file: string): string[] {
  const rows = [...readFileSync('/proc/net/unix', 'utf8').matchAll(LISTENING)];
  const links = rows.filter(([, , path]) => path === file).map(([, inode]) => `socket:[${inode}]`);
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.filter((pid) => holdsAny(pid, links));
}

function holdsAny(pid: string, links: string[]): boolean {
  const fds = ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return fds.some((fd) => links.includes(ifVisible(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ''));
}

async function findWithLsof(file: string): Promise<string[]> {
  const terms = { limitMs: LSOF_LIMIT_MS, env: { PATH: '/usr/sbin:/usr/bin' } };
  const { stdout } = await runWithin('lsof', ['-t', '--', file], terms);
  return stdout.match(/\d+/g) ?? [];
}
