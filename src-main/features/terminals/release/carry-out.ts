import { closeSync } from 'node:fs';
import type { ReleaseOutcome } from '../../../contract/remedies/result.ts';
import type { ReleaseTarget } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { STDERR, type ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { PromptRefusal } from '../../../system/privilege.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { holdersOf, type Pty } from '../ledger/ledger.ts';
import { commandFor } from '../remedies/refusals.ts';
import type { TerminalContext } from '../remedies/remedy.ts';
import { describeJob } from './describe-job.ts';
import { dispatch } from './dispatch.ts';
import type { Report } from './job.ts';
import { recordLeftBehind } from './left-behind.ts';
import { tallyLeft } from './left.ts';
import { selectPtys, type Selection } from './selection.ts';

/** The scans whose list of Honk's own descriptors has been acted on, and so is out of date. */
const spent = new WeakSet<Assessment>();

export async function carryOut(
  target: ReleaseTarget,
  { before, plan }: TerminalContext,
): Promise<ReleaseOutcome> {
  const together = plan.targets.flatMap((each) => ('release' in each && before.tree.get(each.pid)) || []);
  const selections = selectPtys(before, together, plan.mode === 'unattended');
  const [subject, selection] = [...selections].find(([{ pid }]) => pid === target.pid) ?? [];
  if (!subject || !selection) throw new Error(`PID ${target.pid} was not planned as a release.`);

  closeInherited(before, [...selections.values()]);
  const { route } = target.release;
  const tool = (route === 'debugger' && before.access.get(subject)?.debugger) || null;
  const job = describeJob(before, subject, selection, tool?.needsCapability === true);
  const { pool, withheldPtys = 0 } = before.observation;
  const setting = {
    isOnTerminal: plan.onTerminal === true,
    isPoolFull: pool.used + withheldPtys >= pool.max,
  };
  const report = await dispatch({ subject, job, tool }, setting);
  if (typeof report === 'string') return describeRefusedPrompt(report, subject);

  const tried = [...selection.takes.keys()];
  const takenIds = new Set(report.taken);
  const taken = tried.filter(({ id }) => takenIds.has(id));
  const struck = tried.filter(({ id }) => !takenIds.has(id));
  const causes = new Map(
    struck.map(({ id, isKept }) => [id, report.left[id] ?? (isKept ? 'kept' : 'failed')]),
  );
  recordLeftBehind(before.ledger.ptys, { tried, causes, route, error: report.error });
  return {
    outcome: taken.length > 0 ? 'released' : 'failed',
    success: taken.length > 0,
    summary: summarise(taken, report) + describePassersBy(before, taken, together),
    given_up: taken.length,
    paused_ms: report.paused_ms,
    left: tallyLeft(before, subject, { ...selection, left: [...selection.left, ...causes.values()] }),
  };
}

function describeRefusedPrompt(refusal: PromptRefusal, subject: ObservedProcess): ReleaseOutcome {
  const command = commandFor('release', [subject]).join(' ');
  const summaries = {
    cancelled: 'was left alone, since the password prompt was cancelled',
    denied: 'kept its terminals: that takes an administrator’s password, and the system accepted none',
    unavailable: `kept its terminals: this desktop could not ask for your password. On a terminal, sudo can: ${command}`,
  };
  const outcome = refusal === 'cancelled' ? 'cancelled' : 'failed';
  return { outcome, success: false, summary: summaries[refusal], given_up: 0, left: [] };
}

/** When the leaker started Honk, Honk holds its masters too. */
function closeInherited(before: Assessment, selections: Selection[]): void {
  if (spent.has(before)) return;
  spent.add(before);
  const wanted = new Set(selections.flatMap(({ takes }) => [...takes.keys()].map(({ id }) => id)));
  for (const { fd, pty } of before.ledger.tree.get(process.pid)?.descriptors ?? []) {
    if (fd > STDERR && wanted.has(pty)) closeSync(fd);
  }
}

function summarise(taken: Pty[], { error }: Report): string {
  const trouble = error && displayText(error);
  if (taken.length === 0) {
    return trouble ? `kept its terminals: ${trouble}` : 'had no terminal that was safe to free';
  }
  const gave = `had ${plural(taken.length, 'terminal')} freed`;
  return trouble ? `${gave}, and then Honk stopped: ${trouble}` : `${gave}, and carries on`;
}

function describePassersBy(before: Assessment, taken: Pty[], released: ObservedProcess[]): string {
  const isPasserBy = (holder: ObservedProcess): boolean =>
    holder.pid !== process.pid && !released.includes(holder);
  const holder = taken.flatMap(holdersOf).find(isPasserBy);
  if (!holder) return '';
  return `; what ${nameOf(before, holder)} (PID ${holder.pid}) inherited of them comes free when that ends`;
}
