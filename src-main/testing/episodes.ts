import { putInWords } from '../contract/text/phrasebook.ts';
import { nextEpisodes } from '../core/monitor/alerts/episodes.ts';
import { TERMINAL_EVENTS } from '../features/terminals/alerts/events.ts';

/** Follows the terminals' conditions from scan to scan, and gives the words of each episode that begins. */
export class Episodes {
  open = [];

  update(conditions) {
    const { open, begun } = nextEpisodes(this.open, conditions);
    this.open = open;
    return begun.map(({ event }) => ({ level: 'warning', ...putInWords(TERMINAL_EVENTS, event) }));
  }
}
