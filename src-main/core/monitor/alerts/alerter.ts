import { uptime } from 'node:os';
import * as z from 'zod';
import { EVERYTHING, type Snoozed } from '../../../contract/monitor/findings.ts';
import type { Alert } from '../../../contract/monitor/snapshot.ts';
import { putInWords, type Tagged } from '../../../contract/text/phrasebook.ts';
import { DAY_MS, SECOND_MS } from '../../../contract/units.ts';
import type { Feature } from '../../feature.ts';
import type { History } from '../history/history.ts';
import { Echoes } from './echoes.ts';
import { EpisodeLog } from './episode-log.ts';
import { nextEpisodes, type Begun, type Condition } from './episodes.ts';
import { Snoozes } from './snoozes.ts';

/** After a longer absence, what is still true is news again. */
const REMEMBER_MS = DAY_MS;
const HELD_BY_PAUSE = 'A pause held this alert back.';

/** A feature, or the monitor's own troubles. Each is reviewed by itself. */
export type Topic = Pick<Feature, 'id' | 'events'>;
const openSchema = z.record(z.string(), z.array(z.string()));

export interface Delivery {
  /** The person is looking at it already. */
  isSeen?: boolean;
  skipsWebhook?: boolean;
}

interface Receiver {
  deliver(alert: Alert, delivery: Delivery): void;
  withdraw(key: string): void;
}

/** Decides what is announced, and when: once an episode, across restarts too, and never while snoozed. */
export class Alerter {
  readonly snoozes: Snoozes;
  readonly #history: History;
  readonly #receiver: Receiver;
  readonly #log: EpisodeLog;
  readonly #echoes = new Echoes();
  /** The keys of the open episodes that were announced, by topic. */
  readonly #announced: z.infer<typeof openSchema>;

  constructor(history: History, receiver: Receiver) {
    this.snoozes = new Snoozes(history);
    this.#history = history;
    this.#receiver = receiver;
    const carriesOn = wasWatchedLately(history);
    this.#announced = (carriesOn && history.notes.read('open alerts', openSchema)) || {};
    this.#log = new EpisodeLog(history, carriesOn);
  }

  openKeys({ id }: Topic): string[] {
    return [...new Set([...(this.#announced[id] ?? []), ...this.#log.openIn(id)])];
  }

  /** Takes all that is true of a topic now. In a pause, alerts wait for its end, and the history does not. */
  review(topic: Topic, conditions: Condition[]): void {
    const snoozed = this.snoozes.current();
    const news = conditions.map((each) => (each.isHandled ? { ...each, event: null } : each));
    this.#log.review(topic.id, news, ({ key, event }) => this.#record(topic, event, whyHeld(snoozed, key)));

    const heeded = conditions
      .filter(({ key, isHandled }) => !snoozed[key] && !isHandled)
      .map((each) => (snoozed[EVERYTHING] ? { ...each, event: null } : each));
    const wereOpen = this.#announced[topic.id] ?? [];
    const { open, begun } = nextEpisodes(wereOpen, heeded);
    this.#announced[topic.id] = open;
    for (const key of wereOpen.filter((each) => !open.includes(each))) {
      this.#receiver.withdraw(key);
      this.#echoes.forget(key);
    }
    for (const condition of begun) this.#announce(topic, condition);
    this.#history.notes.keep('open alerts', this.#announced);
  }

  /** For something that happens once. A pause leaves only its row in the history. */
  raise(topic: Topic, key: string, event: Tagged, isSeen?: boolean): void {
    const held = this.snoozes.current()[EVERYTHING] ? HELD_BY_PAUSE : null;
    this.#record(topic, event, held);
    if (!held) this.#announce(topic, { key, event }, isSeen);
  }

  /** Returns what the history is to say when it is over. */
  #record({ events }: Topic, event: Tagged, held: string | null): string | undefined {
    const { level, isRoutine, title, body, ending, pid } = putInWords(events, event);
    const row = { time: Date.now(), kind: 'alert', title, body: held ? `${body} ${held}` : body } as const;
    this.#history.addEvent({ ...row, severity: isRoutine ? 'info' : level }, { event: event.kind, pid });
    return ending;
  }

  #announce({ events }: Topic, condition: Begun, isSeen?: boolean): void {
    const { key, event } = condition;
    const { level = 'warning', title, body, command, destination, skipsWebhook } = putInWords(events, event);
    const { isNews, replaces } = this.#echoes.judge(condition, level);
    if (!isNews) return;
    if (replaces) this.#receiver.withdraw(replaces);
    this.#receiver.deliver({ key, level, title, body, command, destination }, { isSeen, skipsWebhook });
  }
}

function whyHeld(snoozed: Snoozed, key: string): string | null {
  if (snoozed[EVERYTHING]) return HELD_BY_PAUSE;
  return snoozed[key] ? 'A snooze held this alert back.' : null;
}

function wasWatchedLately(history: History): boolean {
  const now = Date.now();
  // Whatever stood before a reboot has ended, however alike its successor looks.
  const since = now - Math.min(REMEMBER_MS, uptime() * SECOND_MS);
  return history.coverage.within(since, now).length > 0;
}
