import { existsSync } from 'node:fs';
import {
  addressOf,
  type AttachParams,
  type NewTaskParams,
  type TaskAddress,
} from '../../contract/sessions/requests.ts';
import { canStart, statusName, type TaskBrief, type TaskOutcome } from '../../contract/sessions/tasks.ts';
import { capitalised } from '../../contract/text/display-text.ts';
import { createSerial } from '../../system/serial.ts';
import { agentNamed, loadAgencyConfig } from '../config.ts';
import { refusal } from '../errors.ts';
import { gitFolderOf } from '../git/repository.ts';
import { markWorktree, refuseIfOccupied } from '../processes/agent-mark.ts';
import { awaitLeftovers, describeLeftovers } from '../processes/leftovers.ts';
import type { ParamsOf } from '../protocol.ts';
import { createTask } from '../tasks/create.ts';
import { hideOwnFiles } from '../tasks/init.ts';
import { openRepository, rememberHome } from '../tasks/known-projects.ts';
import { mergeTask } from '../tasks/merge.ts';
import { removalRisks, removeTask } from '../tasks/remove.ts';
import { stateWithoutSession } from '../tasks/summary.ts';
import { briefOf, gitFor } from '../tasks/task.ts';
import { ensureWorktree } from '../worktrees/checkout.ts';
import { copyIgnored } from '../worktrees/setup.ts';
import type { Changes } from './changes.ts';
import { planLaunch } from './launch.ts';
import { announceChanges } from './notices.ts';
import type { Located, Registry } from './registry.ts';
import { Run } from './run.ts';
import { stopAgent } from './stop-agent.ts';

/** The requests that change a task. Those for one repository take turns. */
export class Tasks {
  readonly #registry: Registry;
  readonly #changes: Changes;
  /** Where an agent's hooks reach this host. */
  readonly #socket: () => string;
  readonly #turns = new Map<string, ReturnType<typeof createSerial>>();

  constructor(registry: Registry, changes: Changes, socket: () => string) {
    this.#registry = registry;
    this.#changes = changes;
    this.#socket = socket;
  }

  create(params: NewTaskParams): Promise<TaskBrief> {
    return this.#inTurn(params.project_root, async () => {
      const repository = openRepository(params.project_root);
      const running = this.#registry.runsIn(repository).map(({ task }) => task);
      return briefOf(await createTask(repository, params, running), 'draft');
    });
  }

  start(params: ParamsOf<'task.start'>): Promise<TaskOutcome> {
    return this.#withTask(params, (located) =>
      this.#start(located, params.env ?? process.env, params.fresh ?? false),
    );
  }

  /** Out of turn, so that a runaway agent does not wait for another task's checkout. */
  async stop(params: ParamsOf<'task.stop'>): Promise<TaskOutcome> {
    const run = await this.#runToStop(this.#registry.locate(params));
    await stopAgent(run, params.force ?? false).finally(() => this.#changes.announce());
    const leftovers = await awaitLeftovers(run.task, params.caller_pid);
    if (leftovers.length > 0) {
      throw refusal(
        'leftovers',
        `the agent has stopped, but ${describeLeftovers(leftovers)}. Honk has signalled none of them`,
      );
    }
    return { ...briefOf(run.task, run.session.status), notes: [] };
  }

  /** Frees all that the agent held, and resumes its conversation. */
  async restart(params: ParamsOf<'task.restart'>): Promise<TaskOutcome> {
    const address = 'pid' in params ? this.#addressOfAgent(params.pid) : params;
    return this.#withTask(address, async (located) => {
      const run = await this.#runToStop(located);
      // All that is known to keep it from starting again must be found out while it still runs.
      if (!existsSync(located.task.file)) {
        throw refusal('file', `${located.task.file} is gone, so the task could not be started again`);
      }
      agentNamed(loadAgencyConfig(located.task.repository.root, located.task.home), located.task.agent);
      if (!canStart(located.task.status)) {
        throw refusal(
          'transition',
          `its file says ${located.task.status}, so the task could not be started again`,
        );
      }

      await stopAgent(run, false);
      const leftovers = await awaitLeftovers(run.task);
      const env = { ...run.callerEnv, SSH_AUTH_SOCK: run.ssh.target };
      const outcome = await this.#start(this.#registry.locate(address), env, false);
      const notes = leftovers.length > 0 ? [`${capitalised(describeLeftovers(leftovers))}.`] : [];
      return { ...outcome, notes: [...notes, ...outcome.notes] };
    });
  }

  merge(params: ParamsOf<'task.merge'>): Promise<TaskOutcome> {
    return this.#withTask(params, async ({ task, run }) => {
      const { squash, caller_pid: callerPid, env } = params;
      const notes = await mergeTask(task, {
        squash,
        callerPid,
        isRunning: run !== undefined,
        env: env ?? undefined,
      });
      return { ...briefOf(task, 'merged'), notes };
    });
  }

  risks(params: ParamsOf<'task.risks'>): Promise<string[]> {
    return this.#withTask(params, ({ task, run }) =>
      removalRisks(task, run !== undefined, params.caller_pid),
    );
  }

  remove(params: ParamsOf<'task.remove'>): Promise<TaskOutcome> {
    return this.#withTask(params, async ({ task, run }) => {
      const { force, accepted, caller_pid: callerPid } = params;
      const status = run ? 'stopped' : (await stateWithoutSession(task)).status;
      const notes = await removeTask(task, {
        force,
        accepted,
        callerPid,
        stopAgent: run && (() => stopAgent(run, true)),
      });
      return { ...briefOf(task, status), notes };
    });
  }

  /** The run that a client may attach to. */
  async runToAttach(params: AttachParams): Promise<Run> {
    const { task, run } = this.#registry.locate(params);
    if (run?.session.isHungUp) {
      const problem = 'its terminal was closed by a stop, which its agent has ignored';
      throw refusal(
        'attach',
        `cannot attach: ${problem}. End it with: honk agency stop --force ${run.name}`,
        `${capitalised(problem)}.`,
      );
    }
    if (run) return run;
    await refuseIfOccupied(task);
    const { status } = await stateWithoutSession(task);
    throw refusal(
      'attach',
      `cannot attach: task is not running (status: ${statusName(status)})`,
      'This task is not running.',
    );
  }

  async #start(
    { task, run: current }: Located,
    env: NodeJS.ProcessEnv,
    fresh: boolean,
  ): Promise<TaskOutcome> {
    if (!current) await refuseIfOccupied(task);
    const { status } = current?.state ?? (await stateWithoutSession(task));
    if (!canStart(status)) {
      const plain = current
        ? 'This task is already running.'
        : `This task is ${status}, so it cannot be started. Make a new one.`;
      throw refusal('transition', `invalid transition: ${statusName(status)} -> Running`, plain);
    }
    const config = loadAgencyConfig(task.repository.root, task.home);
    if (this.#registry.runsIn(task.repository).length >= config.concurrency) {
      throw refusal('spawn', `concurrency is ${config.concurrency}, and that many tasks are running`);
    }
    const agent = agentNamed(config, task.agent);

    const git = gitFor(task, env);
    hideOwnFiles(task.repository);
    const notes = await ensureWorktree(git, task);
    notes.push(...(await copyIgnored(git, task, config.worktree.copy ?? [])));
    const plan = await planLaunch(task, {
      agent,
      config,
      fresh,
      env: { ...env, AGENCY_SOCKET: this.#socket() },
    });

    const run = new Run(task, plan, config, env);
    this.#registry.add(run);
    announceChanges(run, this.#changes);
    await markWorktree(task, run.session.pid);
    rememberHome(task.home);
    return { ...briefOf(task, run.session.status), notes: [...notes, ...plan.notes] };
  }

  async #runToStop({ task, run }: Located): Promise<Run> {
    if (run) return run;
    await refuseIfOccupied(task);
    const { status } = await stateWithoutSession(task);
    throw refusal(
      'transition',
      `invalid transition: ${statusName(status)} -> Stopped`,
      'This task is not running.',
    );
  }

  #addressOfAgent(pid: number): TaskAddress {
    const run = this.#registry.all.find(({ session }) => session.pid === pid);
    if (!run) throw refusal('taskNotFound', `PID ${pid} is not the agent of a task in this session host`);
    return addressOf({ ...run.task, project_root: run.task.home });
  }

  #withTask<Result>(address: TaskAddress, work: (located: Located) => Promise<Result>): Promise<Result> {
    const [stranded] = this.#registry.strandedAt(address.project_root);
    if (stranded && this.#registry.locate(address).run?.isStranded) {
      throw refusal(
        'repository',
        `${address.project_root} was moved or deleted. Ask from its new place, or stop the task`,
      );
    }
    // Found again once it has its turn, since an earlier request may have changed it.
    return this.#inTurn(address.project_root, () => work(this.#registry.locate(address)));
  }

  #inTurn<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    const gitFolder = gitFolderOf(openRepository(folder));
    const inTurn = this.#turns.get(gitFolder) ?? createSerial();
    this.#turns.set(gitFolder, inTurn);
    return inTurn(work).finally(() => this.#changes.announce());
  }
}
