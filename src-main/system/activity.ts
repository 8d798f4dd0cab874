import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { ifVisible } from './files.ts';

/** `ps` answers in a moment. The wait that asked must not hang on it. */
const PS_LIMIT_MS = 5000;

/** `busy` means that it, or a descendant, runs or waits its turn for a processor. */
export type Activity = 'busy' | 'idle' | 'stopped';

interface Reading {
  /** A letter for each thread, as in `ps`. */
  states: string[];
  children: number[];
}

/** What a process is doing at this instant. Null when it has gone. */
export async function activityOf(
  pid: number,
  platform: NodeJS.Platform = process.platform,
): Promise<Activity | null> {
  const read = platform === 'linux' ? readFromProcfs : await listWithPs();
  const isBusy = ({ states, children }: Reading): boolean =>
    states.includes('R') || children.map(read).some(isBusy);
  const { states, children } = read(pid);
  if (states.length === 0) return null;
  if (states.some((state) => state.toUpperCase() === 'T')) return 'stopped';
  // The process that looks is always running.
  return isBusy({ states: pid === process.pid ? [] : states, children }) ? 'busy' : 'idle';
}

function readFromProcfs(pid: number): Reading {
  const reading: Reading = { states: [], children: [] };
  for (const thread of ifVisible(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
    const read = (name: string): string =>
      ifVisible(() => readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8')) ?? '';
    // The name before it may hold anything, so it is the letter after the last bracket.
    const state = /\) (\S)[^)]*$/.exec(read('stat'))?.[1];
    if (state) reading.states.push(state);
    const children = read('children').match(/\d+/g) ?? [];
    reading.children.push(...children.map(Number));
  }
  return reading;
}

async function listWithPs(): Promise<(pid: number) => Reading> {
  const columns = ['-o', 'pid=', '-o', 'ppid=', '-o', 'state='];
  const run = promisify(execFile)('/bin/ps', ['-A', ...columns], { timeout: PS_LIMIT_MS });
  const { stdout } = await run;
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\S)/gm)]
    .map(([, pid, parent, state = '']) => ({ pid: Number(pid), parent: Number(parent), state }))
    .filter(({ pid }) => pid !== run.child.pid);
  return (pid) => ({
    states: rows.filter((row) => row.pid === pid).map(({ state }) => state),
    children: rows.filter((row) => row.parent === pid).map((row) => row.pid),
  });
}
