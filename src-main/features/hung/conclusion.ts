import { setTimeout as delay } from 'node:timers/promises';
import { groupBy } from '../../contract/collections.ts';
import type { App } from '../../contract/hung/hung.ts';
import { readText } from '../../core/processes/probes/procfs-read.ts';

// One look could catch a busy app in a short wait. Together these take half a second.
const LOOKS = 10;
const LOOK_EVERY_MS = 50;

/** What an app's main thread, which answers for its windows, is doing. */
type Doing = 'stopped' | 'debugger' | 'working' | 'storage' | 'lock' | 'program' | 'waiting';

/** In words that follow the app's name. */
const CONCLUSIONS: Record<Doing, string> = {
  stopped:
    'has been suspended, like a job after Ctrl+Z in a shell. Resume it, and it carries on where it was.',
  debugger: 'has a debugger attached, which may have paused it. Continue it there, or detach the debugger.',
  working: 'is busy computing. It may recover if you wait; if it is in an endless loop, it will not.',
  storage: 'is waiting for a disk or a network drive. It may not even quit until that answers.',
  lock: 'is waiting for another part of itself. If that lasts, it is deadlocked, and has to be quit.',
  program: 'is waiting for another program. It may recover when that one answers or exits.',
  waiting: 'is waiting, and Honk cannot tell what for. If that lasts, it has to be quit.',
};

/** The sentences that a diagnosis opens with. */
export async function conclude({ name, pid, cause }: App): Promise<string> {
  return `${name} ${CONCLUSIONS[cause ?? (await mostlyDoing(pid))]}`;
}

async function mostlyDoing(pid: number): Promise<Doing> {
  const seen: Doing[] = [];
  for (let look = 0; look < LOOKS; look++) {
    seen.push(await lookAt(pid));
    await delay(LOOK_EVERY_MS);
  }
  const [commonest] = [...groupBy(seen, (each) => each).values()].toSorted((a, b) => b.length - a.length);
  return commonest?.[0] ?? 'waiting';
}

async function lookAt(pid: number): Promise<Doing> {
  if (process.platform === 'darwin') {
    const { execa } = await import('execa');
    const { stdout } = await execa('/bin/ps', ['-o', 'state=', '-p', String(pid)], { reject: false });
    return doingOf(stdout.trim().charAt(0), '');
  }
  const state = /^State:\s+(\w)/m.exec(readText(`/proc/${pid}/status`) ?? '')?.[1] ?? '';
  return doingOf(state, readText(`/proc/${pid}/wchan`) ?? '');
}

/** `channel` is the function in which Linux has it wait. Some kernels do not say. */
export function doingOf(state: string, channel: string): Doing {
  if (state === 'T') return 'stopped';
  if (state === 'R') return 'working';
  // Linux calls it D, and macOS U.
  if (state === 'D' || state === 'U') return 'storage';
  if (channel.includes('futex')) return 'lock';
  return /pipe|unix_stream|do_wait\b/.test(channel) ? 'program' : 'waiting';
}
