import { nameOf } from '../../../contract/tasks/tasks.ts';
import { DAY_SECS } from '../../../contract/units.ts';
import { withoutAgentMarks } from '../environment.ts';
import { worktreeOf } from '../layout.ts';
import type { Task } from '../lifecycle/task.ts';
import { Session } from '../terminal/session.ts';
import type { Visit } from '../worktrees/visit.ts';
import { hostLog } from './logs.ts';

export interface Shell {
  /** As the watchdog shows its PTY. */
  name: string;
  session: Session;
}

/** A person's own shells, at most one in each task's worktree. They are hung up, and never signalled. */
export class Shells {
  /** By worktree. */
  readonly #shells = new Map<string, Shell>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get all(): Shell[] {
    return [...this.#shells.values()];
  }

  in(task: Task): Session | undefined {
    return this.#shells.get(worktreeOf(task))?.session;
  }

  /** Unless one is open. */
  open(task: Task, { folder, env }: Visit): void {
    if (this.in(task)) return;
    const program = env.SHELL || '/bin/sh';
    // Nothing asks whether a shell is idle.
    const session = new Session({ command: [program], folder, env: withoutAgentMarks(env) }, DAY_SECS);
    const name = `${nameOf(task)} (shell)`;
    this.#shells.set(worktreeOf(task), { name, session });
    session.on('exit', () => this.#forget(task, session));
    hostLog.write(`opened a shell in ${folder} as PID ${session.pid}`);
    this.#onChange();
  }

  close(task: Task): void {
    const session = this.in(task);
    if (!session) return;
    session.hangUp();
    // It may ignore the hangup, and its clients would then wait for ever.
    session.dismiss({ reason: 'exited', status: 'stopped' });
    this.#forget(task, session);
  }

  #forget(task: Task, session: Session): void {
    if (this.in(task) !== session) return;
    this.#shells.delete(worktreeOf(task));
    this.#onChange();
  }
}
