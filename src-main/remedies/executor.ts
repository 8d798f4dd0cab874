import type { Plan, Target } from '../contract/remedies/plan.ts';
import type { Attempt, Outcome, Result } from '../contract/remedies/result.ts';
import { errorMessage } from '../contract/text/display-text.ts';
import { SECOND_MS } from '../contract/units.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding } from '../leaks/consequences.ts';
import type { Scanner } from '../leaks/scanner.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { logFailure } from '../system/log.ts';
import { createSerial } from '../system/serial.ts';
import { recordIntents, recordOutcomes, type Route } from './audit.ts';
import { GRACE_SECS } from './end.ts';
import { exitsBy, isRunning } from './liveness.ts';
import { countFreed, totalsOf } from './measure.ts';
import { makePlan } from './plan.ts';
import type { Remedy } from './remedy.ts';
import { VANISHED } from './signal.ts';

const UNIDENTIFIED: Outcome = {
  outcome: 'denied',
  success: false,
  summary: 'was left alone, since Honk could not check that its PID is still its own',
};

const inTurn = createSerial();

export interface Order {
  remedy: Remedy;
  /** What was decided, or shown to a person. It is made again before anything is done. */
  plan: Plan;
  route: Route;
}

/** The only way that Honk does anything to a process: recheck, record, act, measure. */
export function execute(scanner: Scanner, order: Order): Promise<Result> {
  return inTurn(() => carryOut(scanner, order));
}

export function remediesFinished(): Promise<void> {
  return inTurn(async () => {});
}

async function carryOut(scanner: Scanner, order: Order): Promise<Result> {
  const { remedy, route } = order;
  const before = await scanner.scan();
  const plan = makePlan(before, remedy, order.plan);
  const nothingDone: Result = {
    manner: remedy.manner,
    before: plan.totals,
    after: plan.totals,
    attempts: [],
    skipped: [...order.plan.skipped, ...plan.skipped],
    freed_ptys: 0,
  };
  if (plan.targets.length === 0) return nothingDone;

  try {
    recordIntents(plan, route);
  } catch (error) {
    const reason = `the audit trail cannot be written (${errorMessage(error)})`;
    const unrecorded = plan.targets.map(({ pid, command }) => ({ pid, command, reason }));
    return { ...nothingDone, skipped: [...nothingDone.skipped, ...unrecorded] };
  }

  const deadline = performance.now() + GRACE_SECS * SECOND_MS;
  const recorded = await Promise.all(plan.targets.map((target) => attempt(scanner, remedy, target)));
  recordOutcomes(remedy.kind, recorded, route);

  const attempts = recorded.map((each) => (remedy.manner.endsProcesses ? goneIsEnded(each) : each));
  const affected = await settle(scanner, remedy, before, attempts, deadline);
  const after = await scanAfterwards(scanner, before);
  return {
    ...nothingDone,
    after: totalsOf(after),
    attempts,
    freed_ptys: countFreed(before, after, affected),
  };
}

async function attempt(scanner: Scanner, remedy: Remedy, target: Target): Promise<Attempt> {
  // Scanning and writing the audit trail took time, in which the PID could have changed hands.
  const running = await isRunning(scanner, target);
  if (running === null) return { ...target, ...UNIDENTIFIED };
  if (!running) return { ...target, ...VANISHED };
  try {
    return { ...target, ...(await remedy.act(target, scanner)) };
  } catch (error) {
    return { ...target, outcome: 'failed', success: false, summary: `met an error: ${errorMessage(error)}` };
  }
}

/** The audit trail tells the two apart. To the caller, a process that is gone is a success. */
function goneIsEnded(each: Attempt): Attempt {
  return each.outcome === VANISHED.outcome ? { ...each, outcome: 'ended', success: true } : each;
}

/** Returns the processes whose PTYs may have been freed, once those that were hung up have had time to go. */
async function settle(
  scanner: Scanner,
  remedy: Remedy,
  { ledger }: Assessment,
  attempts: Attempt[],
  deadline: number,
): Promise<ObservedProcess[]> {
  const treated = attempts.filter(({ success }) => success).flatMap(({ pid }) => ledger.tree.get(pid) ?? []);
  if (!remedy.manner.endsProcesses) return treated;

  const hungUp = [...consequencesOfEnding(ledger, treated).hungUp.keys()];
  for (const { pid, startId } of hungUp) await exitsBy(scanner, { pid, start_id: startId }, deadline);
  return [...treated, ...hungUp];
}

/** What is done is done, so the caller must hear of it even if nothing can be measured. */
async function scanAfterwards(scanner: Scanner, before: Assessment): Promise<Assessment> {
  try {
    return await scanner.scan();
  } catch (error) {
    logFailure('What was freed could not be measured', error);
    return before;
  }
}
