import { existsSync, rmSync } from 'node:fs';
import { newTaskParams, type NewTaskParams, type TaskAddress } from '../../contract/sessions/requests.ts';
import {
  canStart,
  isLive,
  statusName,
  type TaskList,
  type TaskStatus,
  type TaskSummary,
} from '../../contract/sessions/tasks.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { createSerial } from '../../system/serial.ts';
import { loadAgencyConfig, type AgencyConfig } from '../config.ts';
import { refusal } from '../errors.ts';
import { agencyPath, branchOf, initProject, nameOf, worktreeOf } from '../layout.ts';
import { Git } from '../tasks/git.ts';
import {
  createTask,
  findTaskFile,
  isNamedBy,
  listTaskFiles,
  readTask,
  writeStatus,
  type Task,
} from '../tasks/task-file.ts';
import { ensureWorktree, removeWorktree, workAtRisk } from '../tasks/worktree.ts';
import { Session } from '../terminal/session.ts';
import { markWorktree, refuseIfOccupied, stopAgent, unmarkWorktree } from './agents.ts';
import type { Changes } from './changes.ts';
import { ifPossible, logStatus, rememberProject } from './records.ts';

type Ref = TaskAddress['task'];

interface Live {
  task: Task;
  session: Session;
}

/** One repository's tasks, and the sessions of those that are running. */
export class Project {
  readonly root: string;
  /** By task name. */
  readonly live = new Map<string, Live>();
  readonly #changes: Changes;
  readonly #onSessionsChanged: () => void;
  readonly #inTurn = createSerial();

  constructor(root: string, changes: Changes, onSessionsChanged: () => void) {
    this.root = root;
    this.#changes = changes;
    this.#onSessionsChanged = onSessionsChanged;
  }

  list(): TaskList {
    const { files, strays } = listTaskFiles(this.root);
    const list: TaskList = {
      tasks: [],
      problems: strays.map((file) => errorMessage(`${file}: a task's name must look like 1-my-slug.md`)),
    };
    for (const file of files) {
      try {
        list.tasks.push(this.#summarise(readTask(file)));
      } catch (error) {
        list.problems.push(errorMessage(error));
      }
    }
    const fileless = [...this.live.values()].filter(
      ({ task }) => !list.tasks.some((each) => isNamedBy(each, task)),
    );
    list.tasks.push(...fileless.map(({ task }) => this.#summarise(task)));
    return list;
  }

  create(params: NewTaskParams): Promise<TaskSummary> {
    return this.#change(async () => {
      commandOf(loadAgencyConfig(this.root), params.agent);
      await new Git(this.root).run('rev-parse', '--git-dir');
      if (!existsSync(agencyPath(this.root, 'tasks'))) initProject(this.root);
      rememberProject(this.root);
      return createTask(this.root, newTaskParams.parse(params));
    });
  }

  start(ref: Ref, env: NodeJS.ProcessEnv): Promise<TaskSummary> {
    return this.#change(async () => {
      const task = this.#read(ref);
      const { status } = this.#summarise(task);
      if (!canStart(status)) {
        throw refusal('transition', `invalid transition: ${statusName(status)} -> Running`);
      }
      await refuseIfOccupied(this.root, task);
      const config = loadAgencyConfig(this.root);
      if (this.live.size >= config.concurrency) {
        throw refusal('spawn', `concurrency is ${config.concurrency}, and that many tasks are running`);
      }
      const command = commandOf(config, task.agent);
      const folder = await ensureWorktree(this.root, task, env);
      const variables = {
        AGENCY_TASK_ID: String(task.id),
        AGENCY_TASK_SLUG: task.slug,
        AGENCY_WORKTREE_PATH: folder,
        AGENCY_BASE_BRANCH: task.base_branch,
        AGENCY_BRANCH_NAME: branchOf(task),
        AGENCY_AGENT: task.agent,
      };
      const session = new Session(
        { command, folder, env: { ...env, ...variables } },
        config.idle_timeout_secs,
      );
      this.#follow(task, session, config);
      await markWorktree(this.root, task, session);
      rememberProject(this.root);
      return task;
    });
  }

  /** Out of turn, so that a runaway agent does not wait for another task's checkout. */
  async stop(ref: Ref, force: boolean): Promise<TaskSummary> {
    const live = this.#findLive(ref);
    if (!live) throw refusal('transition', `invalid transition: ${this.#statusName(ref)} -> Stopped`);
    await stopAgent(nameOf(live.task), live.session, force);
    return this.#summarise({ ...live.task, status: live.session.status });
  }

  remove(ref: Ref, force: boolean): Promise<TaskSummary> {
    return this.#change(async () => {
      const task = this.#read(ref);
      const session = this.live.get(nameOf(task))?.session;
      if (!session) await refuseIfOccupied(this.root, task);
      const risk = force ? null : await this.#riskOfRemoving(task, session);
      if (risk) {
        throw refusal(
          'wouldLoseWork',
          `${nameOf(task)} was not removed: ${risk}. Use --force to remove it anyway`,
        );
      }
      if (session) await stopAgent(nameOf(task), session, true);
      await removeWorktree(this.root, task, force);
      unmarkWorktree(this.root, task);
      rmSync(task.file);
      return task;
    });
  }

  sessionOf(ref: Ref): Session {
    const live = this.#findLive(ref);
    if (live) return live.session;
    throw refusal('attach', `cannot attach: task is not running (status: ${this.#statusName(ref)})`);
  }

  async #riskOfRemoving(task: Task, session: Session | undefined): Promise<string | null> {
    return session ? 'it is running' : workAtRisk(this.root, task);
  }

  /** Without the file, which `git stash` or an editor may have taken from under a running agent. */
  #findLive(ref: Ref): Live | undefined {
    const matches = [...this.live.values()].filter(({ task }) => isNamedBy(task, ref));
    return matches.length === 1 ? matches[0] : undefined;
  }

  #statusName(ref: Ref): string {
    return statusName(this.#summarise(this.#read(ref)).status);
  }

  #read(ref: Ref): Task {
    return readTask(findTaskFile(this.root, ref));
  }

  #change(work: () => Promise<Task>): Promise<TaskSummary> {
    return this.#inTurn(async () => this.#summarise(await work())).finally(() => this.#changes.announce());
  }

  /** A file that says running, with no session behind it, is left from a host that died. */
  #summarise({ id, slug, title, status, agent, base_branch }: Task): TaskSummary {
    const session = this.live.get(nameOf({ id, slug }))?.session;
    const withoutSession = isLive(status) ? 'stopped' : status;
    return {
      id,
      slug,
      title,
      status: session?.status ?? withoutSession,
      attention: session?.attention ?? null,
      exit_code: null,
      agent,
      base_branch,
      branch: branchOf({ id, slug }),
      worktree: worktreeOf(this.root, { id, slug }),
      project_root: this.root,
      hung_up: session?.isHungUp ?? false,
    };
  }

  #follow(task: Task, session: Session, config: AgencyConfig): void {
    const name = nameOf(task);
    let dwell: NodeJS.Timeout | undefined;
    const record = (status: TaskStatus): void => {
      ifPossible(`write the status of ${name}`, () => writeStatus(task, status));
      logStatus(this.root, config.log_level, name, status);
      if (isLive(status)) this.live.set(name, { task, session });
      else this.live.delete(name);
      this.#onSessionsChanged();

      const tell = (): void =>
        this.#changes.announce(
          session.watcher
            ? undefined
            : {
                task: name,
                status,
                attention: null,
                exit_code: null,
                project_root: this.root,
                is_seen: false,
              },
        );
      clearTimeout(dwell);
      if (status === 'idle') dwell = setTimeout(tell, config.dwell_secs * SECOND_MS);
      if (status === 'completed' || status === 'failed') tell();
      else this.#changes.announce();
    };
    session.on('activity', () => record(session.status));
    session.on('exit', ({ status }) => record(status));
    record('running');
  }
}

function commandOf({ agents }: AgencyConfig, agent: string): [string, ...string[]] {
  const command = agents[agent]?.command;
  if (!command) {
    throw refusal('params', `there is no agent "${agent}"; choose from ${Object.keys(agents).join(', ')}`);
  }
  return command;
}
