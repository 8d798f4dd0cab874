import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessRef } from '../../contract/processes/process.ts';
import type { Outcome } from '../../contract/remedies/result.ts';
import { processesOf, type SignalTarget, type Target } from '../../contract/remedies/target.ts';
import { hasCode } from '../../system/files.ts';
import { ifPossible } from '../../system/log.ts';
import type { Scanner } from '../processes/scanner.ts';

export type Signal = SignalTarget['signal'];

export const VANISHED: Outcome = { outcome: 'vanished', success: false, summary: 'had already exited' };

const DENIED: Outcome = {
  outcome: 'denied',
  success: false,
  summary: 'could not be signalled; it may belong to another user',
};

/** The only place where Honk signals a process that it did not start. Returns why that failed, or null. */
export function sendSignal({ pid }: ProcessRef, signal: Signal | 'SIGUSR1'): Outcome | null {
  try {
    process.kill(pid, signal);
    return null;
  } catch (error) {
    return hasCode(error, 'ESRCH') ? VANISHED : DENIED;
  }
}

/** Most processes are gone within a few of these, and a person sees no delay. */
const POLL_MS = 25;

/** Null when it cannot be told. Then nothing is done to it, and nothing is called a success. */
export async function isRunning(
  scanner: Pick<Scanner, 'identify'>,
  subject: ProcessRef,
): Promise<boolean | null> {
  const startId = await ifPossible(`identify PID ${subject.pid}`, () => scanner.identify(subject.pid));
  return startId === undefined ? null : startId === subject.start_id;
}

/** The same for a target, which runs while any process of its tree does. */
export async function isAnyRunning(scanner: Scanner, target: Target): Promise<boolean | null> {
  for (const subject of processesOf(target)) {
    const running = await isRunning(scanner, subject);
    if (running !== false) return running;
  }
  return false;
}

/** Whether it is seen to exit before the deadline, which is on the clock of `performance.now`. */
export async function exitsBy(scanner: Scanner, subject: ProcessRef, deadline: number): Promise<boolean> {
  while ((await isRunning(scanner, subject)) !== false) {
    if (performance.now() >= deadline) return false;
    await delay(POLL_MS);
  }
  return true;
}
