import { setTimeout as delay } from 'node:timers/promises';
import type { Step, StepName } from '../../contract/self-test/self-test.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SECOND_MS } from '../../contract/units.ts';

/** A step takes a few seconds at most, so this is for one that hangs. */
const STEP_LIMIT_SECS = 60;
/** For a process that has been told to go, on a busy machine. */
const SETTLE_LIMIT_MS = 10_000;
const POLL_MS = 50;

/** This machine lacks what a step needs, which is no fault of Honk's. */
export class Lack extends Error {}

/** Does one step's work, which returns what it saw, and prints the result for `launch.ts`. */
export async function performStep(name: StepName, work: () => Promise<string>): Promise<'done' | 'stuck'> {
  const began = performance.now();
  const timeLimit = delay(STEP_LIMIT_SECS * SECOND_MS, null, { ref: false });
  const verdict = await Promise.race([judge(work), timeLimit]);
  const stuck = { status: 'failed', detail: `it did not finish in ${STEP_LIMIT_SECS} s` } as const;
  const step: Step = { name, ...(verdict ?? stuck), duration_ms: Math.round(performance.now() - began) };
  await new Promise((resolve) => process.stdout.write(`${JSON.stringify(step)}\n`, resolve));
  return verdict ? 'done' : 'stuck';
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
  const deadline = performance.now() + SETTLE_LIMIT_MS;
  while (!(await isTrue())) {
    if (performance.now() > deadline) return false;
    await delay(POLL_MS);
  }
  return true;
}
