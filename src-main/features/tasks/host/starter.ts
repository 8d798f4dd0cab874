import { existsSync } from 'node:fs';
import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import { canStart, statusName, type TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { outlineCommand } from '../../../core/processes/command-outline.ts';
import { logFailure } from '../../../system/log.ts';
import type { Agent } from '../agents/agents.ts';
import { agentNamed, loadAgencyConfig } from '../config.ts';
import { refusal } from '../errors.ts';
import { worktreeOf } from '../layout.ts';
import { hideOwnFiles } from '../lifecycle/init.ts';
import { rememberHome } from '../lifecycle/known-projects.ts';
import { stateWithoutSession } from '../lifecycle/summary.ts';
import { writeStatus } from '../lifecycle/task-file.ts';
import { addressOfTask, briefOf, gitFor, type Task } from '../lifecycle/task.ts';
import { markWorktree, refuseIfOccupied } from '../processes/agent-mark.ts';
import { awaitLeftovers, describeLeftovers } from '../processes/leftovers.ts';
import { refuseIfMissing } from '../terminal/spawn.ts';
import { ensureWorktree } from '../worktrees/checkout.ts';
import { copyIgnored } from '../worktrees/setup.ts';
import type { Changes } from './changes.ts';
import { planLaunch } from './launch.ts';
import { announceChanges } from './notices.ts';
import type { Located, Registry } from './registry.ts';
import { runToStop } from './required-run.ts';
import { Run } from './run.ts';
import { keepScreenSaved } from './screen-saving.ts';
import type { Sockets } from './sockets.ts';
import { stopAgent } from './stop-agent.ts';
import type { Turns } from './turns.ts';

interface Start {
  env: NodeJS.ProcessEnv;
  fresh: boolean;
  /** In place of the one that the settings give. */
  agent?: Agent;
}

export interface HostParts {
  registry: Registry;
  changes: Changes;
  turns: Turns;
  sockets: Sockets;
}

/** Gives tasks their sessions. */
export class Starter {
  readonly #host: HostParts;

  constructor(host: HostParts) {
    this.#host = host;
  }

  start(address: TaskAddress, start: Start): Promise<TaskOutcome> {
    return this.#host.turns.withTask(address, (located) => this.#start(located, start));
  }

  /** Frees all that the agent held, and resumes its conversation. */
  restart(address: TaskAddress): Promise<TaskOutcome> {
    const { turns, registry } = this.#host;
    return turns.withTask(address, async (located) => {
      const run = await runToStop(located);
      refuseIfNoWayBack(located.task, run.latestEnv);
      await stopAgent(run, false);
      const leftovers = await awaitLeftovers(run.task);
      const outcome = await this.#start(registry.locate(address), { env: run.latestEnv, fresh: false });
      // The audit trail gets these notes.
      const notes =
        leftovers.length > 0 ? [`${capitalised(describeLeftovers(leftovers, outlineCommand))}.`] : [];
      return { ...outcome, notes: [...notes, ...outcome.notes] };
    });
  }

  async #start(located: Located, { env, fresh, agent: given }: Start): Promise<TaskOutcome> {
    const { registry, changes, sockets } = this.#host;
    const { task } = located;
    await refuseUnlessAtRest(located);
    const config = loadAgencyConfig(task.repository.root, task.home);
    if (registry.runsIn(task.repository).length >= config.concurrency) {
      throw refusal('spawn', `concurrency is ${config.concurrency}, and that many tasks are running`);
    }
    const agent = given ?? agentNamed(config, task.agent);

    const git = gitFor(task, env);
    hideOwnFiles(task.repository);
    const notes = await ensureWorktree(git, task);
    notes.push(...(await copyIgnored(git, task, config.worktree.copy ?? [])));
    // By this, the agent's hooks reach this host from any login.
    const agentEnv = { ...env, AGENCY_SOCKET: sockets.lasting };
    const plan = await planLaunch(task, { agent, config, fresh, env: agentEnv });

    // It may start because it has work that its base lacks, and is then no longer merged.
    if (task.status === 'merged') writeStatus(task, 'stopped');
    const run = new Run(task, plan, config, env);
    registry.add(run);
    announceChanges(run, changes);
    keepScreenSaved(run);
    run.session.on('exit', () => this.#startOlderVersion(run, !plan.resumes));
    await markWorktree(task, run.session.pid);
    rememberHome(task.home);
    return { ...briefOf(task, run.session.status), notes: [...notes, ...plan.notes] };
  }

  #startOlderVersion({ olderAgent: agent, task, latestEnv: env, name }: Run, fresh: boolean): void {
    if (!agent) return;
    this.start(addressOfTask(task), { env, fresh, agent }).catch((error: unknown) =>
      logFailure(`could not start ${name} again`, error),
    );
  }
}

async function refuseUnlessAtRest({ task, run }: Located): Promise<void> {
  if (!run) await refuseIfOccupied(task);
  const { status } = run?.state ?? (await stateWithoutSession(task));
  if (canStart(status)) return;
  const plain = run
    ? 'This task is already running.'
    : `This task is ${status}, so it cannot be started. Make a new one.`;
  throw refusal('transition', `invalid transition: ${statusName(status)} -> Running`, plain);
}

/** What would keep a task from starting again is found out while it still runs. */
function refuseIfNoWayBack(task: Task, env: NodeJS.ProcessEnv): void {
  const consequence = 'so the task could not be started again';
  if (!existsSync(task.file)) throw refusal('file', `${task.file} is gone, ${consequence}`);
  if (['reviewed', 'merged'].includes(task.status)) {
    throw refusal('transition', `its file says ${task.status}, ${consequence}`);
  }
  const { command } = agentNamed(loadAgencyConfig(task.repository.root, task.home), task.agent);
  refuseIfMissing({ command, folder: worktreeOf(task), env });
}
