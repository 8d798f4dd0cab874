import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Recovery as Report } from '../../../contract/tasks/steering.ts';
import type { TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { markInterrupted, tasksWithoutHost } from '../lifecycle/interruption.ts';
import { knownRepositories, openRepository } from '../lifecycle/known-projects.ts';
import { readRecord } from '../lifecycle/record.ts';
import { briefOf, type Task } from '../lifecycle/task.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { SIGNAL_EXIT_BASE } from '../terminal/session.ts';
import type { Registry } from './registry.ts';
import type { Run } from './run.ts';

const { SIGHUP, SIGTERM } = constants.signals;
const EXITS_AT_SHUTDOWN = new Set([SIGHUP, SIGTERM].map((signal) => SIGNAL_EXIT_BASE + signal));
/** A shutdown may reach an agent before its host. One that shows its signal is given this long. */
const SIGNALLED_BEFORE_MS = 10_000;
/** An agent may also catch the signal and exit with 0, and then only the moment tells it from one that has finished. */
const ENDED_BEFORE_MS = SECOND_MS;
/** An agent whose host has just died takes a moment to notice. */
const LINGER_MS = 5000;
/** It is no child of this host, so its end has to be looked for. */
const LOOK_AGAIN_MS = 200;

type Start = (task: Task, env: NodeJS.ProcessEnv) => Promise<TaskOutcome>;

/** Marks the tasks that go down with this host, and resumes those that went down with an earlier one. */
export class Recovery {
  readonly #registry: Registry;
  readonly #start: Start;
  /** Those whose agents ended so lately that a shutdown may have been the cause. */
  readonly #justEnded = new Set<Run>();

  constructor(registry: Registry, start: Start) {
    this.#registry = registry;
    this.#start = start;
  }

  follow(run: Run): void {
    run.session.on('exit', ({ exitCode }) => {
      if (exitCode === null) return;
      const doubtMs = EXITS_AT_SHUTDOWN.has(exitCode) ? SIGNALLED_BEFORE_MS : ENDED_BEFORE_MS;
      this.#justEnded.add(run);
      setTimeout(() => this.#justEnded.delete(run), doubtMs).unref();
    });
  }

  /** Before the host stops its agents. One that is hung up already was stopped by a person. */
  markRunning(): void {
    this.#mark(this.#registry.all.filter(({ session }) => !session.isHungUp));
  }

  /** When the host gets a signal, which its agents may have had first. */
  markAtSignal(): void {
    const isLatest = ({ id, task, isStranded }: Run): boolean =>
      !isStranded && readRecord(task).run?.id === id;
    this.#mark([...this.#justEnded].filter(isLatest));
    this.markRunning();
  }

  /** One after another, since each start may be heavy, and the machine has only just come up. */
  async resume(folder: string | null | undefined, env: NodeJS.ProcessEnv): Promise<Report> {
    const report: Report = { resumed: [], failed: [] };
    const deadline = performance.now() + LINGER_MS;
    for (const repository of folder ? [openRepository(folder)] : knownRepositories()) {
      for (const task of await tasksWithoutHost(repository, this.#registry.runsIn(repository))) {
        const place = { project_root: task.home };
        try {
          await untilAgentHasGone(task, deadline);
          report.resumed.push({ ...(await this.#start(task, env)), ...place });
        } catch (error) {
          if (this.#isRunning(task)) continue; // Another request has started it meanwhile.
          const status = (await markedAgent(task)) === null ? 'stopped' : 'running';
          report.failed.push({ ...briefOf(task, status), ...place, reason: errorMessage(error) });
        }
      }
    }
    return report;
  }

  #isRunning({ file }: Task): boolean {
    return this.#registry.all.some((run) => run.task.file === file);
  }

  #mark(runs: Run[]): void {
    for (const { task, name } of runs) ifPossible(`mark ${name} as interrupted`, () => markInterrupted(task));
  }
}

async function untilAgentHasGone(task: Task, deadline: number): Promise<void> {
  while (performance.now() < deadline && (await markedAgent(task)) !== null) await delay(LOOK_AGAIN_MS);
}
