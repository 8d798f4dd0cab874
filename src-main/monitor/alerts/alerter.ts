import { uptime } from 'node:os';
import * as z from 'zod';
import { EVERYTHING, type Alert } from '../../contract/monitor/snapshot.ts';
import type { SessionNotice, TaskSummary } from '../../contract/sessions/tasks.ts';
import { DAY_MS, SECOND_MS } from '../../contract/units.ts';
import type { History } from '../history/history.ts';
import { Episodes, type Condition } from './episodes.ts';
import { Snoozes } from './snoozes.ts';
import { TaskAlerts } from './task-alerts.ts';

/** After a longer absence, a pool that is filling up is news again. */
const REMEMBER_MS = DAY_MS;

/** Each is reviewed by itself, since a failed scan says nothing about the others. */
type Topic = 'usage' | 'hangs' | 'troubles';
const openSchema = z.record(z.string(), z.array(z.string()));

export interface Outlets {
  /** `isSeen` means that the person is looking at it already. */
  deliver(alert: Alert, manner: { isSeen?: boolean; skipsWebhook?: boolean }): void;
  withdraw(key: string): void;
}

/** Decides what is announced, and when: once an episode, across restarts too, and never while snoozed. */
export class Alerter {
  readonly snoozes: Snoozes;
  readonly #history: History;
  readonly #outlets: Outlets;
  readonly #episodes: Record<Topic, Episodes>;
  readonly #tasks = new TaskAlerts();

  constructor(history: History, outlets: Outlets) {
    this.snoozes = new Snoozes(history);
    this.#history = history;
    this.#outlets = outlets;
    const announced = announcedEarlier(history);
    const episodesOf = (topic: Topic): Episodes => new Episodes(outlets.withdraw, announced[topic]);
    this.#episodes = {
      usage: episodesOf('usage'),
      hangs: episodesOf('hangs'),
      troubles: episodesOf('troubles'),
    };
  }

  /** Takes all that is true of a topic now. In a pause episodes end, and those that would begin wait for its end. */
  review(topic: Topic, conditions: Condition[]): void {
    const snoozed = this.snoozes.current();
    const heeded = conditions
      .filter(({ key }) => !snoozed[key])
      .map((condition) => ({ ...condition, triggers: condition.triggers && !snoozed[EVERYTHING] }));
    const begun = this.#episodes[topic].update(heeded);
    for (const { skipsWebhook, ...alert } of begun) this.raise(alert, { skipsWebhook });

    const open = Object.entries(this.#episodes).map(([name, episodes]) => [name, episodes.open]);
    this.#history.notes.keep('open alerts', Object.fromEntries(open));
  }

  /** Takes all that is true of the pool, and what little is known of the rest of the usage, whose episodes stay open. */
  reviewInPart(conditions: Condition[]): void {
    const unknown = this.#episodes.usage.open
      .filter((key) => !key.startsWith('pool:'))
      .map((key): Condition => ({ key, level: 'warning', title: '', body: '', triggers: false }));
    this.review('usage', [...conditions, ...unknown]);
  }

  raise(alert: Alert, manner: Parameters<Outlets['deliver']>[1] = {}): void {
    this.#history.addEvent({ time: Date.now(), kind: 'alert', title: alert.title, body: alert.body });
    this.#outlets.deliver(alert, manner);
  }

  /** Passes on what the session host says of a task. */
  announce(notice: SessionNotice): void {
    if (this.snoozes.current()[EVERYTHING]) return;
    this.raise(this.#tasks.open(notice), { isSeen: notice.is_seen });
  }

  /** Takes every task, as read after the latest notice. */
  withdrawUntrue(tasks: TaskSummary[]): void {
    for (const key of this.#tasks.closeUntrue(tasks)) this.#outlets.withdraw(key);
  }
}

function announcedEarlier(history: History): z.infer<typeof openSchema> {
  const now = Date.now();
  // Whatever stood before a reboot has ended, however alike its successor looks.
  const since = now - Math.min(REMEMBER_MS, uptime() * SECOND_MS);
  const wasWatched = history.sample('last', since, now) !== undefined;
  return (wasWatched && history.notes.read('open alerts', openSchema)) || {};
}
