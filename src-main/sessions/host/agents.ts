import { rmSync, writeFileSync } from 'node:fs';
import type { Target } from '../../contract/remedies/plan.ts';
import { displayCommand } from '../../contract/text/display-text.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { createScanner } from '../../leaks/scanner.ts';
import { appendAudit } from '../../remedies/audit.ts';
import { readTextFile } from '../../settings/toml-file.ts';
import { refusal } from '../errors.ts';
import { nameOf, worktreeOf, type TaskName } from '../layout.ts';
import type { Session } from '../terminal/session.ts';
import { ifPossible } from './records.ts';

/** Short, since an agent that heeds a hangup exits at once, and the user is waiting. */
const HANGUP_GRACE_MS = SECOND_MS;
/** Longer, since an agent may catch SIGTERM to save its work. */
const SIGNAL_GRACE_MS = 3000;

const { identify } = await createScanner();

/** Notes the agent beside its worktree, since it can outlive this host or be met by another. */
export async function markWorktree(root: string, task: TaskName, { pid }: Session): Promise<void> {
  const startId = await identify(pid);
  ifPossible(`mark the worktree of ${nameOf(task)}`, () =>
    writeFileSync(markOf(root, task), `${pid} ${startId}`),
  );
}

export async function refuseIfOccupied(root: string, task: TaskName): Promise<void> {
  const [pid, startId] = readTextFile(markOf(root, task))?.split(' ') ?? [];
  if (startId && (await identify(Number(pid))) === startId) {
    throw refusal(
      'transition',
      `the agent of ${nameOf(task)} is still running, as PID ${pid}, outside this session host`,
    );
  }
}

export function unmarkWorktree(root: string, task: TaskName): void {
  rmSync(markOf(root, task), { force: true });
}

/** Hangs up, as closing a terminal's window does. A signal follows only if that is ignored, and is recorded. */
export async function stopAgent(name: string, session: Session, force: boolean): Promise<void> {
  session.hangUp();
  if (await session.exitsWithin(HANGUP_GRACE_MS)) return;

  const signal = force ? 'SIGKILL' : 'SIGTERM';
  const target: Target = {
    pid: session.pid,
    start_id: (await identify(session.pid)) ?? '',
    name,
    command: displayCommand([name]),
    pty_count: 1,
    reason: 'ignored the hangup of its task',
    signal,
  };
  appendAudit([{ event: 'intent', route: 'agency', ...target }]);
  session.signal(signal);
  // Were it stopped, it would keep SIGTERM pending, and die whenever it was next continued.
  if (!force) session.signal('SIGCONT');
  const exited = await session.exitsWithin(SIGNAL_GRACE_MS);
  const outcome = exited ? 'ended' : 'survived';
  ifPossible(`audit the outcome of stopping ${name}`, () =>
    appendAudit([{ event: 'outcome', route: 'agency', ...target, outcome }]),
  );
  if (!exited) {
    throw refusal('transition', 'the agent ignored the hangup and SIGTERM. Use --force to kill it');
  }
}

function markOf(root: string, task: TaskName): string {
  return `${worktreeOf(root, task)}.agent`;
}
