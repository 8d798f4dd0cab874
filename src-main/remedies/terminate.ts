import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessRef } from '../contract/processes/process-ref.ts';
import type { Attempt, Ending, Target, Totals } from '../contract/remedies/ending.ts';
import { errorMessage } from '../contract/text/display-text.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding } from '../leaks/consequences.ts';
import type { Pty } from '../leaks/ledger.ts';
import type { Scanner } from '../leaks/scanner.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { appendAudit, type Route } from './audit.ts';
import { planEnding, type EndRequest } from './plan.ts';

const GRACE_MS = 3000;
const POLL_MS = 25;

/** Every target carries the start time with which it was planned or shown. */
type ShownRequest = EndRequest & { targets: ProcessRef[] };
type Delivery = 'sent' | 'denied' | 'vanished';

/** The only way that Honk ends a process: recheck, record, signal once, wait, measure. */
export async function terminate(scanner: Scanner, request: ShownRequest, route: Route): Promise<Ending> {
  const before = await scanner.scan();
  const { targets, skipped } = planEnding(before, request);
  const unchanged = { before: totalsOf(before), after: totalsOf(before), killed: [], skipped, freed_ptys: 0 };
  if (targets.length === 0) return unchanged;

  try {
    appendAudit(targets.map((target) => ({ event: 'intent', route, ...target })));
  } catch (error) {
    const reason = `the audit trail cannot be written (${errorMessage(error)})`;
    return {
      ...unchanged,
      skipped: [...skipped, ...targets.map(({ pid, command }) => ({ pid, command, reason }))],
    };
  }

  const deliveries = new Map<Target, Delivery>();
  for (const target of targets) deliveries.set(target, await deliver(scanner, target));

  const deadline = performance.now() + GRACE_MS;
  const signalled = targets.filter((target) => deliveries.get(target) === 'sent');
  const survivors = await waitForExit(scanner, signalled, deadline);
  const killed = targets.map((target): Attempt => {
    const outcome =
      deliveries.get(target) === 'denied' ? 'denied' : survivors.includes(target) ? 'survived' : 'ended';
    return { ...target, success: outcome === 'ended', outcome };
  });
  recordOutcomes(killed, route, [...deliveries.values()]);

  // Their shells take a moment to notice the hangup, and hold their PTYs until then.
  const ended = killed.flatMap(({ pid, success }) => (success && before.ledger.tree.get(pid)) || []);
  const hungUp = [...consequencesOfEnding(before.ledger, ended).hungUp.keys()];
  await waitForExit(scanner, hungUp.map(refOf), deadline);

  // The signals are sent, so the caller must hear of them even if nothing can be measured.
  const after = await scanner.scan().catch(() => before);
  return {
    ...unchanged,
    after: totalsOf(after),
    killed,
    freed_ptys: countFreed(before, after, [...ended, ...hungUp]),
  };
}

/** Continues a stopped process. It ends nothing, but it is a signal, so it is checked and recorded like one. */
export async function resume(scanner: Scanner, subject: ProcessRef, route: Route): Promise<void> {
  const { targets, skipped } = planEnding(await scanner.scan(), { mode: 'named', targets: [subject] });
  if (!targets[0]) throw new Error(`PID ${subject.pid} was left alone: ${skipped[0]?.reason}.`);
  const target: Target = { ...targets[0], signal: 'SIGCONT', reason: 'was stopped' };
  appendAudit([{ event: 'intent', route, ...target }]);
  const delivery = await deliver(scanner, target);
  appendAudit([{ event: 'outcome', route, ...target, outcome: delivery === 'sent' ? 'resumed' : delivery }]);
  if (delivery === 'denied') throw new Error(`PID ${subject.pid} could not be signalled: permission denied.`);
}

export function totalsOf({ ledger }: Assessment): Totals {
  return {
    total_ptys: ledger.ptys.filter(({ inOwnPool }) => inOwnPool).length,
    process_count: ledger.tree.all.filter((each) => ledger.ptysOf(each).length > 0).length,
  };
}

async function deliver(scanner: Scanner, target: Target): Promise<Delivery> {
  // Scanning and writing the audit trail took time, in which the PID could have changed hands.
  const running = await isRunning(scanner, target);
  if (!running) return running === null ? 'denied' : 'vanished';
  try {
    process.kill(target.pid, target.signal);
    return 'sent';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH' ? 'vanished' : 'denied';
  }
}

function recordOutcomes(attempts: Attempt[], route: Route, deliveries: Delivery[]): void {
  try {
    appendAudit(
      attempts.map(({ success: _success, outcome, ...target }, index) => ({
        event: 'outcome',
        route,
        ...target,
        outcome: deliveries[index] === 'vanished' ? 'vanished' : outcome,
      })),
    );
  } catch (error) {
    // The signals are sent and their intents recorded, so the result must still reach the caller.
    process.emitWarning(`The outcome is missing from the audit trail: ${errorMessage(error)}`);
  }
}

/** Returns those that are still running at the deadline. */
async function waitForExit<Ref extends ProcessRef>(
  scanner: Scanner,
  refs: Ref[],
  deadline: number,
): Promise<Ref[]> {
  const running = new Set(refs);
  for (;;) {
    for (const ref of running) if ((await isRunning(scanner, ref)) === false) running.delete(ref);
    if (running.size === 0 || performance.now() >= deadline) return [...running];
    await delay(POLL_MS);
  }
}

/** Null when it cannot be told. Then no signal is sent, and none is called a success. */
function isRunning(scanner: Scanner, { pid, start_id: startId }: ProcessRef): Promise<boolean | null> {
  return scanner.identify(pid).then(
    (current) => current === startId,
    () => null,
  );
}

/** Counts only the leavers' PTYs, since the rest of the machine opens and closes its own meanwhile. */
function countFreed(before: Assessment, after: Assessment, leavers: ObservedProcess[]): number {
  const remaining = new Map(after.ledger.ptys.map((pty) => [pty.id, pty]));
  const held = leavers.flatMap((each) => [
    ...before.ledger.ptysOf(each),
    ...before.ledger.account(each).holdsMaster,
  ]);
  return [...new Set(held)].filter((pty) => {
    const now = remaining.get(pty.id);
    const reallocated = now?.owner && !holdersOf(pty).some((pid) => holdersOf(now).includes(pid));
    return !now || reallocated;
  }).length;
}

function holdersOf({ masterHolders, slaveHolders }: Pty): number[] {
  return [...masterHolders, ...slaveHolders].map(({ pid }) => pid);
}

function refOf({ pid, startId }: ObservedProcess): ProcessRef {
  return { pid, start_id: startId };
}
