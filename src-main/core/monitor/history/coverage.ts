import type { Span } from '../../../contract/monitor/history.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { Connection } from './database.ts';
import type { Store } from './store.ts';

/** A scan that is later than its interval by more than this was held up by sleep, and not by a busy machine. */
const LATEST_SCAN_MS = 30_000;

/** When a monitor was watching. The samples cannot say, since thinning and a long interval also space them out. */
export class Coverage {
  readonly #store: Store;
  #openSince: number | null = null;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Part of the transaction that writes a sample. It goes by the file, which may be new, or have missed some. */
  note(db: Connection, time: number, intervalSecs: number): void {
    const [open] = db.all<Span>('SELECT start, end FROM watched_spans WHERE start = ?', this.#openSince);
    const wait = time - (open?.end ?? -Infinity);
    const isUnbroken = wait >= 0 && wait <= intervalSecs * SECOND_MS + LATEST_SCAN_MS;
    if (!isUnbroken) this.#openSince = time;
    db.run('INSERT OR REPLACE INTO watched_spans VALUES (?, ?)', this.#openSince, time);
  }

  /** After a scan that failed. */
  interrupt(): void {
    this.#openSince = null;
  }

  /** The parts of this time that were measured, oldest first. */
  within(from: number, to: number): Span[] {
    const sql =
      'SELECT max(start, ?1) AS start, min(end, ?2) AS end FROM watched_spans WHERE end >= ?1 AND start <= ?2 ORDER BY start';
    return this.#store.read<Span>(sql, from, to);
  }
}
