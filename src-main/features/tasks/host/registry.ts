import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import type { HostedPtys } from '../../../core/processes/hosted-ptys.ts';
import { ifPossible } from '../../../system/log.ts';
import { createStateFolder, stateFile } from '../../../system/paths.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { refusal } from '../errors.ts';
import type { Repository } from '../git/repository.ts';
import { findTask, isNamedBy, isSameTask, readCatalog } from '../lifecycle/catalog.ts';
import { openRepository, rememberHome } from '../lifecycle/known-projects.ts';
import { readRecord } from '../lifecycle/record.ts';
import { addressOfTask, type Task } from '../lifecycle/task.ts';
import type { Run } from './run.ts';

export interface Located {
  task: Task;
  run: Run | undefined;
}

/** Every task that has a session in this host. */
export class Registry {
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
    this.#reunite(repository);
    return this.all.filter(
      (run) => run.task.repository.gitFolder === repository.gitFolder && !run.isStranded,
    );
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
    const task = findTask(
      repository,
      ref,
      runs.map((run) => run.task),
    );
    return { task, run: runs.find((run) => isSameTask(run.task, task)) };
  }

  addressOfAgent(pid: number): TaskAddress {
    const run = this.all.find(({ session }) => session.pid === pid);
    if (!run) throw refusal('taskNotFound', `PID ${pid} is not the agent of a task in this session host`);
    return addressOfTask(run.task);
  }

  /** A task's record moves with its repository, and names its run. */
  #reunite(repository: Repository): void {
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
    const tasks = Object.fromEntries(this.all.map(({ name, session }) => [session.ptyPath, name]));
    const hosted: HostedPtys = { pid: process.pid, tasks };
    ifPossible(`write ${stateFile('hostedPtys')}`, () => {
      createStateFolder();
      writeWhole(stateFile('hostedPtys'), `${JSON.stringify(hosted)}\n`, { flush: false });
    });
  }
}
