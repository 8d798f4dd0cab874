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
    const session = sessionOf(assessment, target);
    if (!terminal || terminal.state === 'orphaned' || !session) return [];
    const seat = taskOf(assessment, target) ?? describeTerminal(assessment, terminal);
    return [describe(target, terminal, `ends its ${session} in ${seat}`)];
  });
  const others = [...hungUp].map(([user, pty]) => describe(user, pty, `ends when ${pty.path} hangs up`));
  return [...own, ...others];
}

/** What a person at its terminal has with it, or null for a mere job there. */
function sessionOf({ label }: Assessment, target: ObservedProcess): 'chat' | 'session' | null {
  if (label(target).kind === 'agent') return 'chat';
  const isShell = readInvocation(target).interactiveShell && !target.forkedWithoutExec;
  return isShell || target.leadsSession ? 'session' : null;
}
