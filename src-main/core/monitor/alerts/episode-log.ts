import * as z from 'zod';
import { describeDuration } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { History } from '../history/history.ts';
import { Episodes, isPoolLevel, type Condition } from './episodes.ts';

const episodeSchema = z.object({
  since: z.number(),
  /** Left out for a level of the pool that had no row of its own, since a higher one began with it. */
  ending: z.string().optional(),
});
/** By topic, and then by key. */
const openSchema = z.record(z.string(), z.record(z.string(), episodeSchema));

/** Writes into the history when each episode begins and ends, whether or not it is announced. */
export class Chronicle {
  readonly #history: History;
  readonly #open: z.infer<typeof openSchema>;

  /** `carriesOn` means that what the last monitor left open is recent enough to still be the same episodes. */
  constructor(history: History, carriesOn: boolean) {
    this.#history = history;
    this.#open = (carriesOn && history.notes.read('open episodes', openSchema)) || {};
  }

  openIn(topic: string): string[] {
    return Object.keys(this.#open[topic] ?? {});
  }

  /** Takes all that is true of a topic now. `whyHeld` gives the sentence for an alert that is not announced. */
  review(topic: string, conditions: Condition[], whyHeld: (key: string) => string | null): void {
    const time = Date.now();
    const before = this.#open[topic] ?? {};
    const episodes = new Episodes(undefined, Object.keys(before));
    const begun = episodes.update(conditions);
    const endingOf = (key: string): string | undefined => begun.find((each) => each.key === key)?.ending;
    const open = episodes.open.map((key) => [key, before[key] ?? { since: time, ending: endingOf(key) }]);
    this.#open[topic] = Object.fromEntries(open);

    const ended = Object.entries(before).filter(
      ([key, { ending }]) => ending && !episodes.open.includes(key),
    );
    // A pool that drains through several levels at once needs only the mildest one's row.
    const mildest = ended.find(([key]) => isPoolLevel(key));
    for (const entry of ended) {
      const [key, { since, ending: title = '' }] = entry;
      if (isPoolLevel(key) && entry !== mildest) continue;
      const body = `Honk first saw it ${describeDuration((time - since) / SECOND_MS)} earlier.`;
      this.#history.addEvent({ time, kind: 'end', title, body });
    }
    for (const { key, title, body } of begun) {
      this.#history.addEvent({
        time,
        kind: 'alert',
        title,
        body: [body, whyHeld(key) ?? []].flat().join(' '),
      });
    }
    this.#history.notes.keep('open episodes', this.#open);
  }
}
