import { HOUR_MS } from '../../contract/units.ts';
import type { History } from '../history/history.ts';

/** The buttons that snooze say "an hour". */
const SNOOZE_MS = HOUR_MS;

/** What the user has asked to hear nothing about for an hour. It outlives a restart, and a failing history. */
export class Snoozes {
  readonly #history: History;
  readonly #until: Map<string, number>;

  constructor(history: History) {
    this.#history = history;
    this.#until = history.snoozes();
  }

  set(key: string, snoozed: boolean): void {
    const until = snoozed ? Date.now() + SNOOZE_MS : 0;
    this.#until.set(key, until);
    this.#history.snooze(key, until);
  }

  /** Writes them again where the history has lost them, as a new file has. */
  keep(): void {
    const current = Object.entries(this.current());
    const stored = current.length > 0 ? this.#history.snoozes() : undefined;
    for (const [key, until] of current) {
      if (stored?.get(key) !== until) this.#history.snooze(key, until);
    }
  }

  current(): Record<string, number> {
    return Object.fromEntries([...this.#until].filter(([, until]) => until > Date.now()));
  }
}
