import type { Alert } from '../../../contract/monitor/snapshot.ts';
import type { Tagged } from '../../../contract/text/phrasebook.ts';

/** Something that is true for a while. From when it first has an event until it is no longer listed is one episode. */
export interface Condition {
  key: string;
  /** Null when it is too mild to start an episode, but not mild enough to end one. */
  event: Tagged | null;
  /** Conditions with the same series are levels of one thing, listed mildest first. */
  series?: string;
  /** Conditions with the same cause are sides of one event, listed the most telling first. */
  cause?: string;
  /** Honk is seeing to it by itself, so it is no news. */
  isHandled?: boolean;
}

/** An event in words. Its level is `warning` unless it says otherwise. */
export interface EventWords extends Omit<Alert, 'key' | 'level'> {
  level?: Alert['level'];
  /** What the history says when its episode is over. */
  ending?: string;
  /** The process that it is about. */
  pid?: number;
  skipsWebhook?: boolean;
  /** Nothing is wrong, so the history does not list it as a warning. */
  isRoutine?: boolean;
}

export interface Begun extends Condition {
  event: Tagged;
}

/** Turns conditions that hold scan after scan into episodes, given the keys of those that were open. */
export function nextEpisodes(
  wereOpen: string[],
  conditions: Condition[],
): { open: string[]; begun: Begun[] } {
  const wasOpen = new Set(wereOpen);
  const open = conditions.filter(({ key, event }) => event || wasOpen.has(key));
  const begun = open.filter((condition): condition is Begun => !wasOpen.has(condition.key));
  // A jump past several levels needs only the loudest alert.
  const isOutdone = (one: Begun): boolean =>
    one.series !== undefined && begun.findLast(({ series }) => series === one.series) !== one;
  return { open: [...new Set(open.map(({ key }) => key))], begun: begun.filter((each) => !isOutdone(each)) };
}
