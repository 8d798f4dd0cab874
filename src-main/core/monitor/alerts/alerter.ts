import { uptime } from 'node:os';
import * as z from 'zod';
import { EVERYTHING, type Alert } from '../../../contract/monitor/snapshot.ts';
import type { SessionNotice, TaskSummary } from '../../../contract/tasks/tasks.ts';
import { DAY_MS, SECOND_MS } from '../../../contract/units.ts';
import { TaskAlerts } from '../../../features/tasks/alerts.ts';
import type { History } from '../history/history.ts';
import { Chronicle } from './episode-log.ts';
import { Episodes, isPoolLevel, type Condition } from './episodes.ts';
import { Snoozes } from './snoozes.ts';

/** After a longer absence, a pool that is filling up is news again. */
const REMEMBER_MS = DAY_MS;
const HELD_BY_PAUSE = 'A pause held this alert back.';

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
  readonly #chronicle: Chronicle;
  readonly #tasks = new TaskAlerts();

  constructor(history: History, outlets: Outlets) {
    this.snoozes = new Snoozes(history);
    this.#history = history;
    this.#outlets = outlets;
    const carriesOn = wasWatchedLately(history);
    const announced = (carriesOn && history.notes.read('open alerts', openSchema)) || {};
    this.#chronicle = new Chronicle(history, carriesOn);
    const episodesOf = (topic: Topic): Episodes => new Episodes(outlets.withdraw, announced[topic]);
    this.#episodes = {
      usage: episodesOf('usage'),
      hangs: episodesOf('hangs'),
      troubles: episodesOf('troubles'),
    };
  }

  /**
   * Takes all that is true of a topic now. In a pause, alerts wait for its end, and the history does not.
   * `inHand` has the keys of what auto-release is seeing to, which is no news.
   */
  review(topic: Topic, conditions: Condition[], inHand = new Set<string>()): void {
    const snoozed = this.snoozes.current();
    const news = conditions.map((each) => (inHand.has(each.key) ? { ...each, triggers: false } : each));
    this.#chronicle.review(topic, news, (key) => whyHeld(snoozed, key));

    const heeded = conditions
      .filter(({ key }) => !snoozed[key] && !inHand.has(key))
      .map((condition) => ({ ...condition, triggers: condition.triggers && !snoozed[EVERYTHING] }));
    const begun = this.#episodes[topic].update(heeded);
    for (const { skipsWebhook, ending: _ending, ...alert } of begun) {
      this.#outlets.deliver(alert, { skipsWebhook });
    }

    const open = Object.entries(this.#episodes).map(([name, episodes]) => [name, episodes.open]);
    this.#history.notes.keep('open alerts', Object.fromEntries(open));
  }

  /** Takes all that is true of the pool, and what little is known of the rest of the usage, whose episodes stay open. */
  reviewInPart(conditions: Condition[]): void {
    const unknown = [...new Set([...this.#episodes.usage.open, ...this.#chronicle.openIn('usage')])]
      .filter((key) => !isPoolLevel(key))
      .map((key): Condition => ({ key, level: 'warning', title: '', body: '', triggers: false }));
    this.review('usage', [...conditions, ...unknown]);
  }

  raise(alert: Alert, manner: Parameters<Outlets['deliver']>[1] = {}): void {
    this.#history.addEvent({ time: Date.now(), kind: 'alert', title: alert.title, body: alert.body });
    this.#outlets.deliver(alert, manner);
  }

  /** Passes on what the session host says of a task. */
  announce(notice: SessionNotice): void {
    const alert = this.#tasks.open(notice);
    if (!this.snoozes.current()[EVERYTHING]) return this.raise(alert, { isSeen: notice.is_seen });
    this.#history.addEvent({
      time: Date.now(),
      kind: 'alert',
      title: alert.title,
      body: `${alert.body} ${HELD_BY_PAUSE}`,
    });
  }

  /** Takes every task, as read after the latest notice. */
  withdrawUntrue(tasks: TaskSummary[]): void {
    for (const key of this.#tasks.closeUntrue(tasks)) this.#outlets.withdraw(key);
  }
}

function whyHeld(snoozed: Record<string, number>, key: string): string | null {
  if (snoozed[EVERYTHING]) return HELD_BY_PAUSE;
  return snoozed[key] ? 'A snooze held this alert back.' : null;
}

function wasWatchedLately(history: History): boolean {
  const now = Date.now();
  // Whatever stood before a reboot has ended, however alike its successor looks.
  const since = now - Math.min(REMEMBER_MS, uptime() * SECOND_MS);
  return history.sample('last', since, now) !== undefined;
}
