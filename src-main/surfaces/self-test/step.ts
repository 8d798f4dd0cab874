import { setTimeout as delay } from 'node:timers/promises';
import type { Step, StepName } from '../../contract/self-test/self-test.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import { OutOfPatience, patiently } from '../../system/patience.ts';

/** A step takes a few seconds at most, so this is for one that hangs. */
const STEP_LIMIT_MS = MINUTE_MS;
/** For a process that has been told to go, on a busy machine. */
const SETTLE_LIMIT_MS = 10_000;
const POLL_MS = 50;

/** This machine lacks what a step needs, which is no fault of Honk's. */
export class Lack extends Error {}

/** Does one step's work, which returns what it saw, and prints the result for `launch.ts`. */
export async function performStep(name: StepName, work: () => Promise<string>): Promise<'done' | 'stuck'> {
  const began = performance.now();
  const patience = { failure: 'it did not finish', limitMs: STEP_LIMIT_MS, findWorker: () => process.pid };
  const { outcome, verdict } = await patiently(patience, () => judge(work)).then(
    (judged) => ({ outcome: 'done', verdict: judged }) as const,
    (error: unknown) =>
      ({ outcome: 'stuck', verdict: { status: 'failed', detail: errorMessage(error) } }) as const,
  );
  const step: Step = { name, ...verdict, duration_ms: Math.round(performance.now() - began) };
  await new Promise((resolve) => process.stdout.write(`${JSON.stringify(step)}\n`, resolve));
  return outcome;
}

async function judge(work: () => Promise<string>): Promise<Pick<Step, 'status' | 'detail'>> {
  try {
    return { status: 'passed', detail: await work() };
  } catch (error) {
    return { status: error instanceof Lack ? 'skipped' : 'failed', detail: errorMessage(error) };
  }
}

/** Whether it comes true in time. It is for processes that are no children of ours, and so send no event. */
export async function comesTrue(isTrue: () => Promise<boolean>): Promise<boolean> {
  const poll = async (signal: AbortSignal): Promise<true> => {
    while (!(await isTrue())) await delay(POLL_MS, null, { signal });
    return true;
  };
  try {
    return await patiently(
      { failure: 'it did not come true', limitMs: SETTLE_LIMIT_MS, findWorker: () => process.pid },
      poll,
    );
  } catch (error) {
    if (error instanceof OutOfPatience) return false;
    throw error;
  }
}
