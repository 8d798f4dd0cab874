import { processKey, type ProcessRef } from '../../contract/processes/process.ts';
import type { Plan, Terms } from '../../contract/remedies/plan.ts';
import { resultOfNothing, type Attempt, type Outcome, type Result } from '../../contract/remedies/result.ts';
import type { Target } from '../../contract/remedies/target.ts';
import { GRACE_SECS } from '../../contract/remedies/wording.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { hasCode } from '../../system/files.ts';
import { createSerial } from '../../system/serial.ts';
import type { Scanner } from '../processes/scanner.ts';
import { readSignalled, recordIntents, type Route } from './audit.ts';
import { changeSince } from './consent.ts';
import { makePlan, readFor } from './plan.ts';
import { skip } from './refusals.ts';
import type { ActContext, Refusal, Remedy } from './remedy.ts';
import { ResultTracker } from './result-tracker.ts';
import { isAnyRunning, VANISHED } from './signal.ts';
import { takeTurn } from './turns.ts';

const UNIDENTIFIED: Outcome = {
  outcome: 'denied',
  success: false,
  summary: 'was left alone, since Honk could not check that its PID is still its own',
};

export interface Order {
  remedy: Remedy;
  /** Every target carries the start time with which it was planned or shown. */
  request: Terms & { targets: ProcessRef[] };
  route: Route;
  /** What a person said yes to. Nothing beyond it is ended. */
  shown?: Plan;
}

export interface Execution {
  result: Result;
  /** Null when nothing was attempted. */
  tracker: ResultTracker | null;
}

const inTurn = createSerial();

/** The only way that Honk does anything to a process: recheck, record, act, measure. One runs at a time. */
export function execute(scanner: Scanner, order: Order): Promise<Execution> {
  return inTurn(async () => {
    let endTurn: () => Promise<void>;
    try {
      endTurn = await takeTurn();
    } catch (error) {
      const view = await readFor(scanner, order.remedy, order.request, 'plan');
      const plan = makePlan(view, order.remedy, order.request);
      return hasCode(error, 'ELOCKED')
        ? refuseAll(plan, { kind: 'anotherAtWork' })
        : unrecordable(plan, error);
    }
    return carryOut(scanner, order).finally(endTurn);
  });
}

export function remediesFinished(): Promise<void> {
  return inTurn(async () => {});
}

async function carryOut(scanner: Scanner, order: Order): Promise<Execution> {
  const { remedy, route, shown } = order;
  const request = { ...order.request, targets: withoutRepeats(order) };
  const before = await readFor(scanner, remedy, request, 'act');
  const plan = makePlan(before, remedy, request);
  if (plan.targets.length === 0) return nothingDone(plan);

  const change = shown && changeSince(shown, plan, before);
  if (change) return nothingDone(plan, { ...plan, change });

  try {
    recordIntents(plan, route);
  } catch (error) {
    return unrecordable(plan, error);
  }
  const deadline = performance.now() + GRACE_SECS * SECOND_MS;
  const context = { scanner, before, plan };
  const attempts = await Promise.all(plan.targets.map((target) => attempt(remedy, target, context)));

  const tracker = new ResultTracker(remedy, route, context, attempts);
  return { result: await tracker.measure(deadline), tracker };
}

/** A second signal makes many programs skip their own clean-up, so only a person may send one. */
function withoutRepeats({ remedy, request }: Order): ProcessRef[] {
  if (request.mode !== 'unattended' || !remedy.verb.endsProcesses) return request.targets;
  const signalled = readSignalled(request.targets);
  return request.targets.filter((target) => !signalled.has(processKey(target)));
}

async function attempt(remedy: Remedy, target: Target, context: ActContext): Promise<Attempt> {
  // Scanning and writing the audit trail took time, in which the PID could have changed hands.
  const running = await isAnyRunning(context.scanner, target);
  if (running === null) return { ...target, ...UNIDENTIFIED };
  if (!running) return { ...target, ...VANISHED };
  try {
    return { ...target, ...(await remedy.act(target, context)) };
  } catch (error) {
    return { ...target, outcome: 'failed', success: false, summary: `met an error: ${errorMessage(error)}` };
  }
}

function unrecordable(plan: Plan, error: unknown): Execution {
  return refuseAll(plan, { kind: 'noAuditTrail', facts: { error } });
}

function refuseAll(plan: Plan, refusal: Refusal): Execution {
  const refused = plan.targets.map((target) => skip(target, refusal));
  return nothingDone({ ...plan, skipped: [...plan.skipped, ...refused] });
}

function nothingDone(plan: Plan, revised?: Plan): Execution {
  return { result: { ...resultOfNothing(plan), revised }, tracker: null };
}
