import { groupBy } from '../../../contract/collections.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { DAY_MS, HOUR_MS } from '../../../contract/units.ts';
import type { Connection } from '../../../core/monitor/history/database.ts';
import type { Store } from '../../../core/monitor/history/store.ts';
import { IS_IN_SPAN, MAX_NAME } from './tables.ts';

/** With fewer days, one odd day would pass for the usual. */
const MIN_DAYS = 3;
/** The smaller programs could not come to matter, and a day's rows stay few. */
const MAX_PROGRAMS = 25;

const dayOf = (time: string): string => `date(${time} / 1000, 'unixepoch', 'localtime')`;

/**
 * Old samples have no note of who had a finding, so a process is left out whole when an alert
 * named its program while it lived.
 */
const LEARN_FROM_OLD_SAMPLES = `
  WITH old AS (
    SELECT * FROM owner_samples WHERE time IN (SELECT time FROM pool_samples WHERE NOT ${IS_IN_SPAN})
  ), lives AS MATERIALIZED (
    SELECT pid, start_id, name, min(time) AS first, max(time) AS last FROM old GROUP BY pid, start_id, name
  ), innocent AS MATERIALIZED (
    SELECT pid, start_id FROM lives WHERE NOT EXISTS (
      SELECT 1 FROM events WHERE kind = 'alert' AND time BETWEEN first AND last + ${HOUR_MS}
        AND instr(' ' || title, ' ' || name || ' ') AND title LIKE '%terminal%'
    )
  ), totals AS (
    SELECT time, name, sum(ptys) AS ptys FROM old WHERE (pid, start_id) IN innocent GROUP BY time, name
  )
  INSERT OR IGNORE INTO daily_peaks SELECT ${dayOf('time')} AS day, name, max(ptys) FROM totals GROUP BY day, name`;

/** Each program's usual peak: the median of its daily peaks, at the times when it had no finding. */
export class UsualUse {
  readonly #store: Store;
  #learned = { at: -Infinity, peaks: new Map<string, number>() };

  constructor(store: Store) {
    this.#store = store;
  }

  /** Part of the transaction that writes a sample. */
  note(db: Connection, time: number, { programs, suspected_leaks: findings }: Usage): void {
    const sql = `INSERT INTO daily_peaks VALUES (${dayOf('?')}, ?, ?)
      ON CONFLICT DO UPDATE SET ptys = excluded.ptys WHERE excluded.ptys > ptys`;
    const healthy = programs.filter(({ name }) => !findings.some((finding) => finding.name === name));
    for (const { name, pty_count: count } of healthy.slice(0, MAX_PROGRAMS)) {
      db.run(sql, time, name.slice(0, MAX_NAME), count);
    }
  }

  /** Undefined until there is enough history of that program. */
  peakOf(name: string, now: number): number | undefined {
    if (Math.abs(now - this.#learned.at) >= HOUR_MS) this.#learn(now);
    return this.#learned.peaks.get(name.slice(0, MAX_NAME));
  }

  #learn(now: number): void {
    const isFirstTime = this.#learned.at === -Infinity;
    if (isFirstTime) this.#store.write((db) => db.run(LEARN_FROM_OLD_SAMPLES));
    // Today is left out, or a burst would make itself look usual.
    const sql = `SELECT name, ptys FROM daily_peaks WHERE day < ${dayOf('?')}
      AND (SELECT min(time) FROM pool_samples) <= ? ORDER BY ptys`;
    const rows = this.#store.read<{ name: string; ptys: number }>(sql, now, now - MIN_DAYS * DAY_MS);
    const peaks = new Map<string, number>();
    for (const [name, days] of groupBy(rows, (row) => row.name)) {
      const median = days[Math.floor(days.length / 2)];
      if (median && days.length >= MIN_DAYS) peaks.set(name, median.ptys);
    }
    this.#learned = { at: now, peaks };
  }
}
