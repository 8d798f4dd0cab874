import { isSameProcess, processKey } from '../../contract/processes/process.ts';
import type { Plan } from '../../contract/remedies/plan.ts';
import type { Target } from '../../contract/remedies/target.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import { describePorts } from '../../contract/text/quantities.ts';
import { readInvocation } from '../processes/invocation.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';
import type { Scan } from '../processes/scan.ts';

/** Says what a plan would now cost that the person was not shown, or null when their yes still covers it. */
export function changeSince(shown: Plan, now: Plan, scan: Scan): string | null {
  const unseen = now.ends.find((session) => !wasShown(session, shown, scan));
  if (unseen) return `${describeSubject(unseen)} would now end as well`;

  const shownTargets = new Map(shown.targets.map((each) => [processKey(each), each]));
  for (const target of now.targets) {
    const asShown = shownTargets.get(processKey(target));
    if (methodOf(target) !== methodOf(asShown)) {
      return `${describeSubject(target)} would now be treated in another way than you were shown`;
    }
    const newPorts = portsOf(target).filter((port) => !portsOf(asShown).includes(port));
    if (newPorts.length > 0) return `${describeSubject(target)} now also holds ${describePorts(newPorts)}`;
    if (target.caution && !asShown?.caution) return `${describeSubject(target)} now counts as in use`;
    // Counted and not compared, since a busy agent's jobs come and go all the time.
    const hasNewRisk = (target.risks?.length ?? 0) > (asShown?.risks?.length ?? 0);
    const act = 'release' in target ? 'releasing' : 'ending';
    if (hasNewRisk) return `${act} ${describeSubject(target)} now risks more`;
  }
  return null;
}

/** Ending and each route of a release need a yes of their own. */
function methodOf(target: Target | undefined): string | undefined {
  return target && 'release' in target ? target.release.route : undefined;
}

function portsOf(target: Target | undefined): number[] {
  return target && 'members' in target ? target.ports : [];
}

function wasShown(session: Plan['ends'][number], shown: Plan, { tree }: Scan): boolean {
  // A shell that has become its job keeps its PID, so the command counts too.
  if (shown.ends.some((each) => isSameProcess(each, session) && each.command === session.command)) {
    return true;
  }

  // A build starts new processes all the time, and they are the job that was shown.
  const user = tree.get(session.pid);
  const isShownJob = (ancestor: ObservedProcess): boolean =>
    !readInvocation(ancestor).interactiveShell &&
    !shown.targets.some((target) => isSameProcess(target, refOf(ancestor))) &&
    shown.ends.some((each) => isSameProcess(each, refOf(ancestor)) && each.pty === session.pty);
  return user !== undefined && tree.ancestors(user).some(isShownJob);
}
