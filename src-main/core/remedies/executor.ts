import { processKey, type ProcessRef } from '../../contract/processes/process-ref.ts';
import type { Plan, Target, Terms } from '../../contract/remedies/plan.ts';
import type { Attempt, Outcome, Result } from '../../contract/remedies/result.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { createSerial } from '../../system/serial.ts';
import type { Scanner } from '../processes/scanner.ts';
import { readSignalled, recordIntents, type Route } from './audit.ts';
import { changeSince } from './consent.ts';
import { GRACE_SECS, isRunning } from './liveness.ts';
import { makePlan } from './plan.ts';
import type { Occasion, Remedy } from './remedy.ts';
import { Aftermath } from './result-tracker.ts';
import { VANISHED } from './signal.ts';
import { takeTurn } from './turns.ts';

const UNIDENTIFIED: Outcome = {
  outcome: 'denied',
  success: false,
  summary: 'was left alone, since Honk could not check that its PID is still its own',
};

export interface Order extends Pick<Occasion, 'sessionHost'> {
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
  aftermath: Aftermath | null;
}

const inTurn = createSerial();

/** The only way that Honk does anything to a process: recheck, record, act, measure. One runs at a time. */
export function execute(scanner: Scanner, order: Order): Promise<Execution> {
  return inTurn(async () => {
    let endTurn: () => Promise<void>;
    try {
      endTurn = await takeTurn();
    } catch (error) {
      return unrecordable(makePlan(await scanner.scan(), order.remedy, order.request), error);
    }
    return carryOut(scanner, order).finally(endTurn);
  });
}

export function remediesFinished(): Promise<void> {
  return inTurn(async () => {});
}

async function carryOut(scanner: Scanner, order: Order): Promise<Execution> {
  const { remedy, route, shown, sessionHost } = order;
  const targets = withoutRepeats(order);
  const pids = targets.map(({ pid }) => pid);
  const before = await (remedy.releases ? scanner.scanToRelease(pids) : scanner.scanToAct(pids));
  const plan = makePlan(before, remedy, { ...order.request, targets });
  if (plan.targets.length === 0) return nothingDone(plan);

  const change = shown && changeSince(shown, plan, before);
  if (change) return nothingDone(plan, { ...plan, change });

  try {
    recordIntents(plan, route);
  } catch (error) {
    return unrecordable(plan, error);
  }
  const deadline = performance.now() + GRACE_SECS * SECOND_MS;
  const occasion = { scanner, before, plan, sessionHost };
  const attempts = await Promise.all(plan.targets.map((target) => attempt(remedy, target, occasion)));

  const aftermath = new Aftermath({ ...occasion, remedy, route }, attempts);
  return { result: await aftermath.measure(deadline), aftermath };
}

/** A second signal makes many programs skip their own clean-up, so only a person may send one. */
function withoutRepeats({ remedy, request }: Order): ProcessRef[] {
  if (request.mode !== 'unattended' || !remedy.manner.endsProcesses) return request.targets;
  const signalled = readSignalled(request.targets);
  return request.targets.filter((target) => !signalled.has(processKey(target)));
}

async function attempt(remedy: Remedy, target: Target, occasion: Occasion): Promise<Attempt> {
  // Scanning and writing the audit trail took time, in which the PID could have changed hands.
  const running = await isRunning(occasion.scanner, target);
  if (running === null) return { ...target, ...UNIDENTIFIED };
  if (!running) return { ...target, ...VANISHED };
  try {
    return { ...target, ...(await remedy.act(target, occasion)) };
  } catch (error) {
    return { ...target, outcome: 'failed', success: false, summary: `met an error: ${errorMessage(error)}` };
  }
}

function unrecordable(plan: Plan, error: unknown): Execution {
  const reason = `the audit trail cannot be written (${errorMessage(error)})`;
  const refused = plan.targets.map(({ pid, name, place, command }) => ({
    pid,
    name,
    place,
    command,
    reason,
  }));
  return nothingDone({ ...plan, skipped: [...plan.skipped, ...refused] });
}

function nothingDone({ manner, totals, skipped }: Plan, revised?: Plan): Execution {
  const measures = { before: totals, after: totals, skipped, freed_ptys: 0 };
  return { result: { manner, attempts: [], ...measures, revised }, aftermath: null };
}
