import * as z from 'zod';
import { groupBy } from '../../../contract/collections.ts';
import { describeDuration } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { History } from '../history/history.ts';
import { nextEpisodes, type Begun, type Condition } from './episodes.ts';

const episodeSchema = z.object({
  since: z.number(),
  /** Left out for a level that had no row of its own, since a higher one began with it. */
  ending: z.string().optional(),
  series: z.string().optional(),
});
type Episode = z.infer<typeof episodeSchema>;
/** By topic, and then by key. */
const openSchema = z.record(z.string(), z.record(z.string(), episodeSchema));

/** Writes into the history when each episode begins and ends, whether or not it is announced. */
export class EpisodeLog {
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

  /** Takes all that is true of a topic now. `record` writes the row of an episode that begins, and gives its ending. */
  review(topic: string, conditions: Condition[], record: (begun: Begun) => string | undefined): void {
    const time = Date.now();
    const before = this.#open[topic] ?? {};
    const { open, begun } = nextEpisodes(Object.keys(before), conditions);

    const ended = Object.entries(before).flatMap(([key, episode]) => (open.includes(key) ? [] : [episode]));
    this.#recordEnds(ended, time);

    const endings = new Map(begun.map((each) => [each.key, record(each)]));
    const episodes = open.map((key) => {
      const series = conditions.find((each) => each.key === key)?.series;
      return [key, { since: time, ending: endings.get(key), series, ...before[key] }];
    });
    this.#open[topic] = Object.fromEntries(episodes);
    this.#history.notes.keep('open episodes', this.#open);
  }

  #recordEnds(ended: Episode[], time: number): void {
    const withRows = ended.filter(({ ending }) => ending);
    // A fall through several levels at once needs only the mildest one's row.
    for (const [{ since, ending: title = '' }] of groupBy(withRows, (each) => each.series ?? each).values()) {
      const body = `Honk first saw the problem ${describeDuration((time - since) / SECOND_MS)} earlier.`;
      this.#history.addEvent({ time, kind: 'end', title, body });
    }
  }
}
