import { isDeepStrictEqual } from 'node:util';
import type { Finding, Section } from '../../contract/monitor/findings.ts';
import type { ProjectSummary, SessionNotice } from '../../contract/tasks/tasks.ts';
import {
  ATTENTION_PHRASES,
  describeWaitingCount,
  keyOfTask,
  repositoryName,
  waitingTasks,
  type WaitingTask,
} from '../../contract/tasks/waiting.ts';
import type { Watch, WatchHost } from '../../core/monitor/watch.ts';
import { createSerial } from '../../system/serial.ts';
import { TaskAlerts } from './alerts.ts';
import { followHost } from './client/follow.ts';

/** The dashboard has the rest. */
const MOST_AT_A_GLANCE = 5;

/** The monitor's watch on the session host. Only the app also keeps track of which tasks wait. */
export class TaskWatch implements Watch {
  readonly #host: WatchHost;
  readonly #alerts = new TaskAlerts();
  readonly #stopping = new AbortController();
  readonly #inTurn = createSerial();
  #waiting: WaitingTask[] = [];

  constructor(host: WatchHost) {
    this.#host = host;
  }

  start(): void {
    const onChange = this.#host.isInApp ? () => this.#reviewTasks() : undefined;
    void followHost({ onNotice: (notice) => this.#announce(notice), onChange }, this.#stopping.signal);
  }

  stop(): void {
    this.#stopping.abort();
  }

  section(): Section {
    const roots = this.#waiting.map(({ root }) => root);
    const findings = this.#waiting.map((task) => findingOf(task, repositoryName(task.root, roots)));
    return {
      title: 'Tasks',
      view: 'tasks',
      noun: 'task',
      findings,
      health: findings.length > 0 ? 'attention' : 'ok',
      mostAtAGlance: MOST_AT_A_GLANCE,
      waitingLine: describeWaitingCount(findings.length),
    };
  }

  /** Its alerts come from notices, each of which happens once. */
  conditions(): null {
    return null;
  }

  /** Every read updates the findings, which so agree with the list. In turn, so that the newest is last. */
  readProjects(): Promise<ProjectSummary[]> {
    return this.#inTurn(async () => {
      // The daemon never gets here, and so need not keep git's code in memory.
      const client = await import('./client/host-client.ts');
      const projects = await client.readProjects();
      const waiting = waitingTasks(projects.flatMap(({ tasks }) => tasks));
      const hasChanged = !isDeepStrictEqual(waiting, this.#waiting);
      this.#waiting = waiting;
      if (hasChanged) this.#host.publish();
      return projects;
    });
  }

  #announce(notice: SessionNotice): void {
    if (this.#stopping.signal.aborted) return;
    const key = this.#alerts.open(notice);
    this.#host.raise(key, { kind: 'notice', facts: notice }, { isSeen: notice.is_seen });
  }

  async #reviewTasks(): Promise<void> {
    this.#host.outdate('watchedProjects');
    const projects = await this.readProjects();
    const untrue = this.#alerts.closeUntrue(projects.flatMap(({ tasks }) => tasks));
    for (const key of untrue) this.#host.withdraw(key);
  }
}

function findingOf({ root, name, label, attention }: WaitingTask, repository: string): Finding {
  return {
    key: keyOfTask({ root, name }),
    title: `${repository}: ${label} ${ATTENTION_PHRASES[attention]}`,
    subject: { name: label },
    details: { view: 'tasks', task: { root, name } },
  };
}
