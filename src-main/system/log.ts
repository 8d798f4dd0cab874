import { errorMessage, escapeControls } from '../contract/text/display-text.ts';
import { MINUTE_MS } from '../contract/units.ts';

/** A failure that comes with every scan would otherwise push everything else out of the log. */
const REPEAT_AFTER_MINUTES = 10;

type Sink = (line: string) => void;

let sink: Sink = (line) => process.stderr.write(`honk: ${line}\n`);
const loggedAt = new Map<string, number>();

/** For a process that has no stderr that anyone reads. */
export function logTo(newSink: Sink): void {
  sink = newSink;
  loggedAt.clear();
}

/** Records a failure that Honk carries on from. `what` says what could not be done. */
export function logFailure(what: string, error: unknown): void {
  const now = performance.now();
  for (const [earlierLine, time] of loggedAt) {
    if (now - time >= REPEAT_AFTER_MINUTES * MINUTE_MS) loggedAt.delete(earlierLine);
  }

  const line = `${escapeControls(what)}: ${errorMessage(error)}`;
  if (loggedAt.has(line)) return;
  loggedAt.set(line, now);
  sink(line);
}

/** For work whose failure must stop nothing else. `what` completes "could not …" in the log. */
export function ifPossible<Result>(what: string, work: () => Promise<Result>): Promise<Result | undefined>;
export function ifPossible<Result>(what: string, work: () => Result): Result | undefined;
export function ifPossible(what: string, work: () => unknown): unknown {
  const carryOn = (error: unknown): void => logFailure(`could not ${what}`, error);
  try {
    const result = work();
    return result instanceof Promise ? result.catch(carryOn) : result;
  } catch (error) {
    return carryOn(error);
  }
}
