import type { EndedSession } from '../../../contract/terminals/usage.ts';
import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameAndCommand } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Consequences } from '../ledger/consequences.ts';
import type { Pty } from '../ledger/ledger.ts';
import { describeTerminal, taskOf } from '../ledger/place.ts';

/** The live sessions that would go: those that the targets themselves are, and those that are hung up. */
export function describeSessions(assessment: Assessment, { ended, hungUp }: Consequences): EndedSession[] {
  const describe = (user: ObservedProcess, pty: Pty, fate: string): EndedSession => ({
    pid: user.pid,
    start_id: user.startId,
    ...nameAndCommand(assessment, user),
    pty: pty.path,
    fate,
  });

  const own = ended.flatMap((target) => {
    const { terminal } = assessment.ledger.account(target);
    if (!terminal || terminal.state === 'orphaned' || !isWorkedIn(assessment, target)) return [];
    const seat = taskOf(assessment, target) ?? describeTerminal(assessment, terminal);
    return [describe(target, terminal, `is open in ${seat}, and ends there`)];
  });
  const others = [...hungUp].map(([user, pty]) => describe(user, pty, 'ends too, since its terminal closes'));
  return [...own, ...others];
}

/** Whether a person at its terminal works in it, as in a chat or a shell, or it is a mere job there. */
function isWorkedIn({ label }: Assessment, target: ObservedProcess): boolean {
  const isShell = readInvocation(target).interactiveShell && !target.forkedWithoutExec;
  return label(target).kind === 'agent' || isShell || target.leadsSession;
}
