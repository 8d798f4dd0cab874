import { existsSync, statSync } from 'node:fs';
import { nameOf, type TaskBrief } from '../../../contract/tasks/tasks.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { withoutRejectedFlag, type Agent } from '../agents/agents.ts';
import type { Integration } from '../agents/integration.ts';
import type { AgencyConfig } from '../config.ts';
import { gitFolderOf } from '../git/repository.ts';
import type { HookEvent } from '../hook-events.ts';
import {
  forgetLastScreen,
  readRecord,
  setupMarkOf,
  updateRecord,
  writeLastScreen,
} from '../lifecycle/record.ts';
import type { TaskState } from '../lifecycle/summary.ts';
import { briefOf, readFields, writeStatus, type Task } from '../lifecycle/task.ts';
import { isInteractiveShell, type Program } from '../terminal/program.ts';
import { Session, type Ending } from '../terminal/session.ts';
import { isSetUp } from '../worktrees/setup.ts';
import type { LaunchPlan } from './launch.ts';
import { hostLog, logStatus } from './logs.ts';
import { Prompter } from './prompter.ts';
import { SshLink } from './ssh-link.ts';

/** An agent that fails sooner, without having called a hook, cannot have got far with its prompt. */
const START_SECS = 10;

/** One start of a task: its session, and what is written down of it so that it outlives the host. */
export class Run {
  readonly id = crypto.randomUUID();
  /** It changes when the task is found again after its repository has moved. */
  task: Task;
  readonly session: Session;
  readonly config: AgencyConfig;
  /** The folder that its processes name, even after a move. */
  readonly worktree: string;
  readonly ssh = new SshLink();
  readonly prompter = new Prompter(this);
  exitCode: number | null = null;
  /** Set when the agent rejected a flag of Honk's. The task is then started again with this. */
  retryWith: Agent | null = null;
  /** The run of that second try, or null if it could not be started. */
  successor: Promise<Run | null> | null = null;
  readonly #plan: LaunchPlan;
  readonly #callerEnv: NodeJS.ProcessEnv;
  readonly #startedAt = Date.now();
  #setupEndedAt?: number;
  #hasCalledHook = false;

  constructor(task: Task, plan: LaunchPlan, config: AgencyConfig, callerEnv: NodeJS.ProcessEnv) {
    this.task = task;
    this.config = config;
    this.#callerEnv = callerEnv;
    this.worktree = plan.launch.folder;
    this.#plan = plan;
    this.session = this.#spawn();
    this.session.on('activity', () => logStatus(this.task, this.session.status, config.log_level));
    this.session.on('exit', (ending) => this.#recordEnding(ending));
    ifPossible(`forget the last screen of ${this.name}`, () => forgetLastScreen(task));
    logStatus(task, 'running', config.log_level);
    hostLog.write(
      `${plan.resumes ? 'resumed' : 'started'} ${this.name} in ${task.home} as PID ${this.session.pid}`,
    );
  }

  get name(): string {
    return nameOf(this.task);
  }

  get integration(): Integration | undefined {
    return this.#plan.agent.integration;
  }

  get brief(): TaskBrief {
    return briefOf(this.task, this.session.status);
  }

  get state(): TaskState {
    const { status, attention, isHungUp, typist } = this.session;
    const attachedBy = typist?.client ?? null;
    return { status, attention, exit_code: this.exitCode, hung_up: isHungUp, attached_by: attachedBy };
  }

  /** For another start: its caller's, with the key agent of the latest attach. */
  get latestEnv(): NodeJS.ProcessEnv {
    return { ...this.#callerEnv, SSH_AUTH_SOCK: this.ssh.target };
  }

  /** Its repository was moved or deleted. */
  get isStranded(): boolean {
    return ![this.task.home, gitFolderOf(this.task.repository)].every(existsSync);
  }

  noteHook(event: HookEvent): void {
    this.#hasCalledHook = true;
    this.session.conduct.noteHook(event);
  }

  /** It is written down first, so that a host killed a moment later cannot give an agent its prompt twice. */
  #spawn(): Session {
    const { launch, conversation } = this.#plan;
    const earlier = readRecord(this.task);
    const run = { id: this.id, worktree: this.worktree, exit_code: null, attention: null };
    updateRecord(this.task, { run: { ...run, status: 'running' }, conversation, interrupted: undefined });
    try {
      const env = { ...launch.env, SSH_AUTH_SOCK: this.ssh.open(launch.env.SSH_AUTH_SOCK) };
      return new Session({ ...launch, env }, this.config.idle_timeout_secs, this.#program());
    } catch (error) {
      this.ssh.remove();
      updateRecord(this.task, {
        run: earlier.run,
        conversation: earlier.conversation,
        interrupted: earlier.interrupted,
      });
      throw error;
    }
  }

  #program(): Program {
    const { agent, givesPrompt } = this.#plan;
    const unknownKind = isInteractiveShell(agent.command) ? 'shell' : 'other';
    const kind = agent.integration ? 'reporting' : unknownKind;
    return { kind, hasPrompt: givesPrompt, startedAt: () => this.#agentStartedAt() };
  }

  /** Null while the set-up is at work. */
  #agentStartedAt(): number | null {
    if (!this.#plan.runsSetup) return this.#startedAt;
    this.#setupEndedAt ??= statSync(setupMarkOf(this.task), { throwIfNoEntry: false })?.mtimeMs;
    return this.#setupEndedAt ?? null;
  }

  #recordEnding(ending: Ending): void {
    const { status, exitCode, screen } = ending;
    const { task, name } = this;
    // After a turn, such words on its screen are part of the conversation.
    const hasWorked = this.session.conduct.turn.wasReported;
    this.retryWith = hasWorked ? null : withoutRejectedFlag(this.#plan.agent, ending);
    this.exitCode = exitCode;
    this.ssh.remove();
    hostLog.write(
      `${name} in ${task.home} ended: ${status}${exitCode === null ? '' : `, exit code ${exitCode}`}`,
    );
    // The person who stopped it needs no call to look at it.
    const attention = status === 'stopped' ? null : this.session.attention;
    const run = { id: this.id, worktree: this.worktree, status, exit_code: exitCode, attention };
    ifPossible(`record the end of ${name}`, () =>
      updateRecord(task, { run, conversation: this.#conversationAfter(status === 'failed') }),
    );
    ifPossible(`keep the last screen of ${name}`, () => writeLastScreen(task, screen));
    ifPossible(`write the status of ${name}`, () => {
      const isDecidedByPerson = ['reviewed', 'merged'].includes(readFields(task).status);
      if (!isDecidedByPerson) writeStatus(task, status);
    });
    logStatus(task, status, this.config.log_level);
  }

  #conversationAfter(hasFailed: boolean): LaunchPlan['conversation'] {
    const { conversation, resumes } = this.#plan;
    if (resumes) return conversation;
    const livedMs = Date.now() - (this.#agentStartedAt() ?? this.#startedAt);
    return {
      ...conversation,
      awaited_setup: conversation.awaited_setup && !isSetUp(this.task),
      died_at_start: hasFailed && !this.#hasCalledHook && livedMs < START_SECS * SECOND_MS,
    };
  }
}
