import { existsSync } from 'node:fs';
import type { LeftoverService, TaskLeftover } from '../../../contract/tasks/leftovers.ts';
import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import type { Sent, Waited, WaitParams } from '../../../contract/tasks/steering.ts';
import { canStart, isLive, nameOf, type TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { ifPossible } from '../../../system/log.ts';
import type { Agent } from '../agents/agents.ts';
import { agentNamed, loadAgencyConfig } from '../config.ts';
import { worktreeOf } from '../layout.ts';
import { isSameTask } from '../lifecycle/catalog.ts';
import { hideOwnFiles } from '../lifecycle/init.ts';
import { forgetInterruption } from '../lifecycle/interruption.ts';
import { rememberHome } from '../lifecycle/known-projects.ts';
import { addressOfTask, briefOf, gitFor, writeStatus, type Task } from '../lifecycle/task.ts';
import { markWorktree } from '../processes/agent-mark.ts';
import { leftoverFacts, TaskLeftovers, withoutKept, type Wish } from '../processes/leftovers.ts';
import { describeLeftovers } from '../refusals/facts.ts';
import { refusal } from '../refusals/refusal.ts';
import { refuseIfMissing } from '../terminal/spawn.ts';
import { ensureWorktree } from '../worktrees/checkout.ts';
import { copyIgnored } from '../worktrees/setup.ts';
import { announceChanges, type Changes } from './changes.ts';
import { planLaunch } from './launch.ts';
import { Lookout } from './lookout.ts';
import type { Queues } from './queues.ts';
import { Recovery } from './recovery.ts';
import { runToStop, statusWithoutRun, type Located, type Registry } from './registry.ts';
import { Run } from './run.ts';
import { keepScreenSaved } from './screen-saving.ts';
import { promptFrom, sendTo, type SendWish } from './send.ts';
import type { Sockets } from './sockets.ts';
import { stopAgent, stopOrKill } from './stop-agent.ts';
import { waitFor } from './wait.ts';

interface Start {
  env: NodeJS.ProcessEnv;
  fresh: boolean;
  /** Also if it is merged or reviewed. */
  again?: boolean;
  /** In place of the one that the settings give. */
  agent?: Agent;
}

export interface HostParts {
  registry: Registry;
  changes: Changes;
  queues: Queues;
  sockets: Sockets;
}

/** Starts and stops the tasks' agents. */
export class Supervisor {
  readonly recovery: Recovery;
  readonly #host: HostParts;
  readonly #leftovers: LeftoverService;
  readonly #lookout: Lookout;
  readonly #retrying = new Set<Run>();

  constructor(host: HostParts, leftovers: LeftoverService) {
    this.#host = host;
    this.#leftovers = leftovers;
    this.#lookout = new Lookout(leftovers);
    this.recovery = new Recovery(host.registry, (task, env) =>
      this.start(addressOfTask(task), { env, fresh: false }),
    );
  }

  leftoversOf(task: Task, wish?: Wish): TaskLeftovers {
    return new TaskLeftovers(this.#leftovers, task, wish);
  }

  /** It first sees what runs under the agent, since afterwards nothing may show whose that is. */
  async endAgent(run: Run, manner: 'politely' | 'by force' | 'politely, then by force'): Promise<void> {
    await this.#lookout.look();
    return manner === 'politely, then by force' ? stopOrKill(run) : stopAgent(run, manner === 'by force');
  }

  start(address: TaskAddress, start: Start): Promise<TaskOutcome> {
    return this.#host.queues.withTask(address, (located) => this.#start(located, start));
  }

  /** Only a start joins the repository's queue, so with `start` this must not be called from inside that. */
  async send(address: TaskAddress, wish: SendWish): Promise<Sent> {
    const text = promptFrom(wish.text);
    const mustStart = wish.start && !this.#locate(address).run;
    const notes = mustStart ? await this.#startUnlessRunning(address, wish.env) : [];
    const { task, run } = this.#locate(address);
    if (!run) throw refusal('nobodyToSendTo', { task: nameOf(task), status: await statusWithoutRun(task) });
    const sent = await sendTo(run, { ...wish, text });
    return { ...sent, notes: [...notes, ...sent.notes] };
  }

  wait(params: WaitParams, hangup: AbortSignal): Promise<Waited> {
    const located = params.tasks.map((address) => this.#locate(address));
    return waitFor(located, params, hangup);
  }

  /** It joins no queue, so that a runaway agent does not wait for another task's checkout. */
  async stop(address: TaskAddress, wish: Wish): Promise<TaskOutcome> {
    const { task, run } = this.#host.registry.locate(address);
    const leftovers = this.leftoversOf(task, wish);
    if (run) {
      await this.endAgent(run, wish.force ? 'by force' : 'politely').finally(() =>
        this.#host.changes.announce(),
      );
      refuseIfAnyLives(task, leftovers, await leftovers.settle());
      return { ...run.brief, notes: leftovers.notes };
    }

    // A second stop deals with what the first one left.
    const status = await statusWithoutRun(task);
    await forgetInterruption(task);
    this.#host.changes.announce();
    refuseIfAnyLives(task, leftovers, await (leftovers.isToEnd ? leftovers.tidy() : leftovers.settle()));
    if (leftovers.notes.length === 0 && !leftovers.isToEnd) throw refusal('cannotStop', { status });
    return { ...briefOf(task, status), notes: leftovers.notes };
  }

  /** Frees all that the agent held, and resumes its conversation. */
  restart(address: TaskAddress): Promise<TaskOutcome> {
    const { queues, registry } = this.#host;
    return queues.withTask(address, async (located) => {
      const run = await runToStop(located);
      refuseIfCannotStartAgain(located.task, run.latestEnv);
      await this.endAgent(run, 'politely');
      const leftovers = withoutKept(await this.leftoversOf(run.task).settle());
      const outcome = await this.#start(registry.locate(address), { env: run.latestEnv, fresh: false });
      if (leftovers.length === 0) return outcome;
      // Only an outline of each command, since the audit trail gets this note.
      const note = `${capitalised(describeLeftovers(leftoverFacts(leftovers, 'command_outline')))}.`;
      return { ...outcome, notes: [note, ...outcome.notes] };
    });
  }

  async #start({ task, run: current }: Located, start: Start): Promise<TaskOutcome> {
    const { env, fresh, again, agent: given } = start;
    const { registry, changes, sockets } = this.#host;
    const status = current?.session.status ?? (await statusWithoutRun(task));
    if (again ? isLive(status) : !canStart(status)) throw refusal('cannotStart', { status });
    const config = loadAgencyConfig(task.repository.root, task.home);
    if (registry.runsIn(task.repository).length >= config.concurrency) {
      throw refusal('tooManyRunning', { count: config.concurrency });
    }
    const agent = given ?? agentNamed(config, task.agent);

    const git = gitFor(task, env);
    hideOwnFiles(task.repository);
    const notes = await ensureWorktree(git, task);
    notes.push(...(await copyIgnored(git, task, config.worktree.copy ?? [])));
    // So that the agent's hooks reach this host even after the login that started it has ended.
    const agentEnv = { ...env, AGENCY_SOCKET: sockets.lasting };
    const plan = await planLaunch(task, { agent, config, fresh, env: agentEnv });

    // These would overrule how this run ends.
    if (['merged', 'reviewed'].includes(task.status)) writeStatus(task, 'stopped');
    const run = new Run(task, plan, config, env);
    registry.add(run);
    announceChanges(run, changes);
    keepScreenSaved(run);
    this.recovery.follow(run);
    run.session.on('activity', () => run.session.status === 'idle' && this.#lookout.lookSoon());
    run.session.on('exit', () => this.#retryIfRejected(run, !plan.resumes));
    await markWorktree(task, run.session.pid);
    rememberHome(task.home);
    return { ...run.brief, notes: [...notes, ...plan.notes] };
  }

  /** Another request may have started it while this one waited for its turn. */
  #startUnlessRunning(address: TaskAddress, env: NodeJS.ProcessEnv): Promise<string[]> {
    return this.#host.queues.withTask(address, async (located) =>
      located.run ? [] : (await this.#start(located, { env, fresh: false, again: true })).notes,
    );
  }

  #retryIfRejected(run: Run, fresh: boolean): void {
    const { retryWith: agent, task, latestEnv: env, name } = run;
    if (!agent) return;
    const address = addressOfTask(task);
    const retry = async (): Promise<Run | null> => {
      await ifPossible(`start ${name} again`, () => this.start(address, { env, fresh, agent }));
      this.#retrying.delete(run);
      return this.#locate(address).run ?? null;
    };
    this.#retrying.add(run);
    run.successor = retry();
  }

  /** Between two tries of one start, the task has the run that ended, whose successor can be awaited. */
  #locate(address: TaskAddress): Located {
    const { task, run } = this.#host.registry.locate(address);
    return { task, run: run ?? [...this.#retrying].find((each) => isSameTask(each.task, task)) };
  }
}

/** A stop has not done its job while any of them lives. */
function refuseIfAnyLives(task: Task, { isToEnd }: TaskLeftovers, left: TaskLeftover[]): void {
  const leftovers = withoutKept(left);
  if (leftovers.length === 0) return;
  const facts = { task: nameOf(task), ...leftoverFacts(leftovers) };
  throw refusal(isToEnd ? 'leftoversAfterEnding' : 'leftoversAfterStop', facts);
}

/** What would keep a task from starting again is found out while it still runs. */
function refuseIfCannotStartAgain(task: Task, env: NodeJS.ProcessEnv): void {
  if (!existsSync(task.file)) throw refusal('taskFileGone', { file: task.file });
  if (['reviewed', 'merged'].includes(task.status)) throw refusal('cannotRestart', { status: task.status });
  const { command } = agentNamed(loadAgencyConfig(task.repository.root, task.home), task.agent);
  refuseIfMissing({ command, folder: worktreeOf(task), env });
}
