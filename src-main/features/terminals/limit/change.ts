import type { ProcessRef } from '../../../contract/processes/process.ts';
import type { ProcessTarget } from '../../../contract/remedies/target.ts';
import { describePersistence } from '../../../contract/terminals/limit.ts';
import type { Limit, LimitChange, LimitResult } from '../../../contract/terminals/limit.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { appendAudit, recordOutcomes, type Route } from '../../../core/remedies/audit.ts';
import type { LimitMachine } from './machine.ts';
import { planLimit, type LimitOrder } from './plan.ts';
import { runBehindPrompt, type Answer } from './prompt.ts';

const REMEDY = 'limit';

/** For the audit trail, in words that follow "Honk". */
const AUDIT_SUMMARIES = {
  cancelled: 'left the limit alone, since the password prompt was cancelled',
  unavailable: 'left the limit alone, since no password prompt could be shown',
  failed: 'could not change the limit as asked',
};

/** Carries out the plan with this fingerprint, if it is still the plan, and measures what came of it. */
export async function changeLimit(
  { change, fingerprint }: { change: LimitChange; fingerprint: string },
  machine: LimitMachine,
  { route, self }: { route: Route; self: ProcessRef },
): Promise<LimitResult> {
  const before = await machine.read();
  const order = planLimit(change, before, machine);
  if (order.status !== 'ready' || order.fingerprint !== fingerprint) {
    const summary = 'Nothing was run, since the command that you saw is no longer the right one. Ask again.';
    return { outcome: 'outdated', summary, changed: false, limit: before };
  }

  // The trail is about processes, and this acts on none, so Honk is its own subject.
  const subject = {
    ...self,
    name: 'Honk',
    // The command is Honk's own and holds no secret, so it is stored whole.
    command: order.command,
    command_outline: order.command,
    pty_count: 0,
    reason: `was asked to ${order.aim}`,
  };
  recordIntent(subject, route);
  const answer = await runBehindPrompt(order);
  const after = await machine.read();

  const { outcome, summary } = judge(order, answer, after);
  const success = outcome === 'done';
  const recorded = success ? describeDone(order) : AUDIT_SUMMARIES[outcome];
  recordOutcomes(REMEDY, [{ ...subject, success, outcome, summary: recorded }], route);
  return { outcome, summary, changed: differs(before, after), limit: after };
}

function recordIntent(subject: ProcessTarget, route: Route): void {
  try {
    appendAudit([{ event: 'intent', route, remedy: REMEDY, ...subject }]);
  } catch (cause) {
    throw new Error(`Nothing was run, since the audit trail cannot be written: ${errorMessage(cause)}`, {
      cause,
    });
  }
}

function judge(
  order: LimitOrder,
  answer: Answer,
  after: Limit,
): { outcome: Exclude<LimitResult['outcome'], 'outdated'>; summary: string } {
  if (answer.status === 'cancelled') {
    return { outcome: 'cancelled', summary: 'The password prompt was cancelled, so nothing was changed.' };
  }
  if ('why' in answer) return { outcome: answer.status, summary: answer.why };
  if (!isAchieved(order, after)) {
    const state = `The limit is ${after.system_max}. ${describePersistence(after)}`;
    return { outcome: 'failed', summary: `The command reported no error, but it did not work. ${state}` };
  }
  const isCapped = order.change !== 'unpersist' && after.pool_limit === 'mount';
  const cap = isCapped
    ? ` The max= option of the /dev/pts mount now holds the limit to ${after.pool.max}.`
    : '';
  return { outcome: 'done', summary: `Honk ${describeDone(order)}.${cap}` };
}

function isAchieved({ change, max }: LimitOrder, after: Limit): boolean {
  if (change === 'unpersist') return !after.persisted;
  return after.system_max === max && (change === 'raise' || after.persisted_max === max);
}

function describeDone({ change, limit, max }: LimitOrder): string {
  const raised = `raised the limit from ${limit.system_max} to ${max}`;
  switch (change) {
    case 'raise':
      return `${raised}, until the next reboot`;
    case 'raise_and_persist':
      return `${raised}, and set it to stay after a reboot`;
    case 'persist':
      return `set the limit to stay at ${max} after a reboot`;
    case 'unpersist':
      return 'stopped keeping the limit after a reboot';
  }
}

function differs(before: Limit, after: Limit): boolean {
  const fields = ['system_max', 'persisted', 'persisted_max'] as const;
  return fields.some((field) => before[field] !== after[field]);
}
