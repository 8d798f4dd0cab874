import type { AttachParams, TaskAddress } from '../../../contract/tasks/requests.ts';
import type { TaskStatus } from '../../../contract/tasks/tasks.ts';
import type { HostedPtys } from '../../../core/processes/hosted-ptys.ts';
import { ifPossible } from '../../../system/log.ts';
import { writeStateFile } from '../../../system/paths.ts';
import type { Repository } from '../git/repository.ts';
import { findTask, isNamedBy, isSameTask, readCatalog } from '../lifecycle/catalog.ts';
import { openRepository, rememberHome } from '../lifecycle/known-projects.ts';
import { readRecord } from '../lifecycle/record.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import { addressOfTask, type Task } from '../lifecycle/task.ts';
import { refuseIfAgentElsewhere } from '../processes/agent-mark.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Session } from '../terminal/session.ts';
import type { Run } from './run.ts';
import { Shells } from './shells.ts';
import type { SshLink } from './ssh-link.ts';

/** An agent's terminal, or a shell's. */
export interface Attachable {
  session: Session;
  ssh?: SshLink;
}

export interface Located {
  task: Task;
  run: Run | undefined;
}

/** Every task that has a session in this host. */
export class Registry {
  readonly shells = new Shells(() => this.#publish());
  readonly #runs = new Set<Run>();

  get all(): Run[] {
    return [...this.#runs];
  }

  add(run: Run): void {
    this.#runs.add(run);
    this.#publish();
    run.session.on('exit', () => {
      this.#runs.delete(run);
      this.#publish();
    });
  }

  runsIn(repository: Repository): Run[] {
    this.#followMove(repository);
    return this.all.filter(
      (run) => run.task.repository.gitFolder === repository.gitFolder && !run.isStranded,
    );
  }

  /** The latest, since a new task may have the folder of one whose repository has moved. */
  runIn(worktree?: string | null): Run | undefined {
    return this.all.findLast((run) => run.worktree === worktree);
  }

  /** Those that were started at a place that is no longer there. */
  strandedAt(folder: string): Run[] {
    return this.all.filter(
      ({ task, isStranded }) => isStranded && [task.home, task.repository.root].includes(folder),
    );
  }

  locate({ project_root: folder, task: ref }: TaskAddress): Located {
    const stranded = this.strandedAt(folder).filter(({ task }) => isNamedBy(task, ref));
    if (stranded[0] && stranded.length === 1) return { task: stranded[0].task, run: stranded[0] };

    const repository = openRepository(folder);
    const runs = this.runsIn(repository);
    const running = runs.map((run) => run.task);
    const task = findTask(repository, ref, running);
    return { task, run: runs.find((run) => isSameTask(run.task, task)) };
  }

  addressOfAgent(pid: number): TaskAddress {
    const run = this.all.find(({ session }) => session.pid === pid);
    if (!run) throw refusal('notAnAgent', { pid });
    return addressOfTask(run.task);
  }

  /** Gives each stranded run its task at the repository's new place. The task's record there names the run. */
  #followMove(repository: Repository): void {
    const stranded = this.all.filter((run) => run.isStranded);
    if (stranded.length === 0) return;
    for (const task of readCatalog(repository).tasks) {
      const run = stranded.find(({ id }) => id === readRecord(task).run?.id);
      if (!run) continue;
      run.task = task;
      rememberHome(task.home);
    }
  }

  /** Tells the watchdog which task each of our PTYs belongs to. */
  #publish(): void {
    const terminals = [...this.all, ...this.shells.all];
    const tasks = Object.fromEntries(terminals.map(({ name, session }) => [session.ptyPath, name]));
    const hosted: HostedPtys = { pid: process.pid, tasks };
    const text = `${JSON.stringify(hosted)}\n`;
    ifPossible('name the tasks’ PTYs', () => writeStateFile('hostedPtys', text, { flush: false }));
  }
}

export async function runToStop({ task, run }: Located): Promise<Run> {
  if (run) return run;
  throw refusal('cannotStop', { status: await statusWithoutRun(task) });
}

export async function terminalToAttach(registry: Registry, params: AttachParams): Promise<Attachable> {
  const { task, run } = registry.locate(params);
  if (params.shell) {
    const session = registry.shells.in(task);
    if (!session) throw refusal('noShell');
    return { session };
  }
  if (!run) throw refusal('notRunning', { status: await statusWithoutRun(task) });
  if (run.session.isHungUp) throw refusal('hungUp', { task: run.name });
  // The two would each show the other, and their output would go round for ever.
  if (runsShowing(registry, params.inside).has(run)) throw refusal('shownInsideTask', { task: run.name });
  return run;
}

/** It refuses when the task's agent lives on outside this host. */
export async function statusWithoutRun(task: Task): Promise<TaskStatus> {
  await refuseIfAgentElsewhere(task);
  return (await stateWithoutSession(task)).status;
}

/** The run in this worktree, the runs from inside which that one is attached or watched, and so on outwards. */
function runsShowing(registry: Registry, worktree?: string | null): Set<Run> {
  const runsIn = (folder?: string | null): Run[] => [registry.runIn(folder) ?? []].flat();
  const showing = new Set(runsIn(worktree));
  for (const { session } of showing) {
    for (const outer of session.clients.flatMap(({ inside }) => runsIn(inside))) showing.add(outer);
  }
  return showing;
}
