import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessRef } from '../../contract/processes/process-ref.ts';
import { logFailure } from '../../system/log.ts';
import type { Scanner } from '../processes/scanner.ts';

/** Most processes are gone within a few of these, and a person sees no delay. */
const POLL_MS = 25;

/** Null when it cannot be told. Then nothing is done to it, and nothing is called a success. */
export async function isRunning(scanner: Scanner, subject: ProcessRef): Promise<boolean | null> {
  try {
    return (await scanner.identify(subject.pid)) === subject.start_id;
  } catch (error) {
    logFailure(`PID ${subject.pid} could not be identified`, error);
    return null;
  }
}

/** Whether it is seen to exit before the deadline, which is on the clock of `performance.now`. */
export async function exitsBy(scanner: Scanner, subject: ProcessRef, deadline: number): Promise<boolean> {
  while ((await isRunning(scanner, subject)) !== false) {
    if (performance.now() >= deadline) return false;
    await delay(POLL_MS);
  }
  return true;
}
