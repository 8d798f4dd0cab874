import type { SignalTarget, Target } from '../../../contract/remedies/target.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { appendAudit } from '../../../core/remedies/audit.ts';
import { ifPossible } from '../../../system/log.ts';
import { stateFile } from '../../../system/paths.ts';
import { identify } from '../processes/machine.ts';
import { isRefusal, refusal } from '../refusals/refusal.ts';
import type { Run } from './run.ts';

/** Short, since an agent that heeds a hangup exits at once, and the user is waiting. */
const HANGUP_GRACE_MS = SECOND_MS;
/** Longer, since an agent may catch SIGTERM to save its work. */
const SIGNAL_GRACE_MS = 3000;

/** Hangs up, as closing a terminal's window does. A signal follows only if that is ignored, and is recorded. */
export async function stopAgent({ name, session }: Run, force: boolean): Promise<void> {
  session.hangUp();
  if (await session.exitsWithin(HANGUP_GRACE_MS)) return;
  // Its terminal is closed, so whatever a client typed now would be dropped.
  session.dismiss({ reason: 'hung_up' });

  const signal = force ? 'SIGKILL' : 'SIGTERM';
  const target: SignalTarget = {
    pid: session.pid,
    start_id: (await identify(session.pid)) ?? '',
    name,
    command: name,
    command_outline: name,
    pty_count: 1,
    reason: 'did not exit when its task was stopped',
    signal,
  };
  recordIntent(target);
  session.signal(signal);
  // Were it stopped, it would keep SIGTERM pending, and die whenever it was next continued.
  if (!force) session.signal('SIGCONT');
  const exited = await session.exitsWithin(SIGNAL_GRACE_MS);
  const outcome = exited ? 'ended' : 'survived';
  ifPossible(`audit the outcome of stopping ${name}`, () =>
    appendAudit([{ event: 'outcome', route: 'agency', ...target, outcome }]),
  );
  if (!exited) throw force ? refusal('agentSurvivedKill', { pid: session.pid }) : refusal('agentIgnoredStop');
}

/** SIGKILL comes only after the hangup and SIGTERM have both had their time. */
export async function stopOrKill(run: Run): Promise<void> {
  await stopAgent(run, false).catch((error: unknown) => {
    if (!isRefusal(error, 'agentIgnoredStop')) throw error;
    return stopAgent(run, true);
  });
}

function recordIntent(target: Target): void {
  try {
    appendAudit([{ event: 'intent', route: 'agency', ...target }]);
  } catch (error) {
    const cause = errorMessage(error);
    throw refusal('auditUnwritable', { pid: target.pid, cause, file: stateFile('audit') });
  }
}
