import { isSameProcess } from '../../contract/processes/process-ref.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import type { EndedSession } from '../../contract/terminals/usage.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import { readInvocation } from '../processes/invocation.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';

/** Says what a plan would now cost that the person was not shown, or null when their yes still covers it. */
export function changeSince(shown: Plan, now: Plan, assessment: Assessment): string | null {
  const unseen = now.ends.find((session) => !wasShown(session, shown, assessment));
  if (unseen) return `${describeSubject(unseen)} would now end as well`;

  for (const target of now.targets) {
    const asShown = shown.targets.find((each) => isSameProcess(each, target));
    if (target.release?.route !== asShown?.release?.route) {
      return `${describeSubject(target)} would now be treated in another way than you were shown`;
    }
    if (target.caution && !asShown?.caution) return `${describeSubject(target)} now counts as in use`;
    // Counted and not compared, since a busy agent's jobs come and go all the time.
    const hasNewRisk = (target.risks?.length ?? 0) > (asShown?.risks?.length ?? 0);
    const act = target.release ? 'releasing' : 'ending';
    if (hasNewRisk) return `${act} ${describeSubject(target)} now risks more`;
  }
  return null;
}

function wasShown(session: EndedSession, shown: Plan, { ledger }: Assessment): boolean {
  // A shell that has become its job keeps its PID, so the command counts too.
  if (shown.ends.some((each) => isSameProcess(each, session) && each.command === session.command)) {
    return true;
  }

  // A build starts new processes all the time, and they are the job that was shown.
  const user = ledger.tree.get(session.pid);
  const isShownJob = (ancestor: ObservedProcess): boolean =>
    !readInvocation(ancestor).interactiveShell &&
    !shown.targets.some((target) => isSameProcess(target, refOf(ancestor))) &&
    shown.ends.some((each) => isSameProcess(each, refOf(ancestor)) && each.pty === session.pty);
  return user !== undefined && ledger.tree.ancestors(user).some(isShownJob);
}
