import { SECOND_MS } from '../contract/units.ts';
import { activityOf, type Activity } from './activity.ts';
import { ifPossible } from './log.ts';

/** A process at work also sleeps now and then, so it must be found at rest this many times in a row. */
const QUIET_LOOKS = 10;
/** A process that spins is busy for ever. An emulated machine under load needs less than half of this. */
const MOST_LIMITS = 20;

const IN_WORDS: Record<Activity, string> = { busy: 'still busy', idle: 'idle', stopped: 'stopped' };

export interface Patience {
  /** Such as "it did not start". How long was waited, and what was seen, are added. */
  failure: string;
  /** How long the work may take on an ordinary machine. */
  limitMs: number;
  /** The process that does the work. It is asked for only once the work is slow. */
  findWorker?(): Promise<number | null | undefined> | number | null | undefined;
}

/** A wait was given up. */
export class OutOfPatience extends Error {}

/**
 * A time limit that a slow machine does not trip. It goes on for as long as the worker is busy. And it counts its
 * own looks and not the clock, so the time for which this process was blocked or suspended is not held against
 * another. `signal` aborts once the wait is over, however it ended.
 */
export async function patiently<Result>(
  patience: Patience,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  try {
    return await Promise.race([work(over.signal), runOut(patience, over.signal)]);
  } finally {
    over.abort(null);
  }
}

async function runOut({ failure, limitMs, findWorker }: Patience, signal: AbortSignal): Promise<never> {
  // Nearly all work is done in the first half, and so costs no look.
  const halfMs = limitMs / 2;
  await pause(halfMs, signal);
  const pid = (await ifPossible('find the process that is waited for', async () => findWorker?.())) ?? null;

  const betweenLooksMs = halfMs / QUIET_LOOKS;
  let quietLooks = 0;
  for (let looks = 1; ; looks++) {
    await pause(betweenLooksMs, signal);
    const activity = pid === null ? null : await ifPossible(`look at PID ${pid}`, () => activityOf(pid));
    quietLooks = activity === 'busy' ? 0 : quietLooks + 1;
    const waitedMs = Math.round(halfMs + looks * betweenLooksMs);
    if (quietLooks === QUIET_LOOKS || waitedMs >= MOST_LIMITS * limitMs) {
      // An answer that came while this process was suspended is read first.
      await new Promise(setImmediate);
      const seen = activity && pid !== process.pid ? `, and PID ${pid} is ${IN_WORDS[activity]}` : '';
      throw new OutOfPatience(`${failure} within ${waitedMs / SECOND_MS} s${seen}`);
    }
  }
}

/** It never ends once the signal has aborted. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return;
    const cancel = (): void => clearTimeout(timer);
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', cancel);
      resolve();
    }, ms);
    signal.addEventListener('abort', cancel);
  });
}
