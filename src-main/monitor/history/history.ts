import type { Usage } from '../../contract/leaks/usage.ts';
import type { Activity, OwnerSample, Sample } from '../../contract/monitor/history.ts';
import type { ProcessRef } from '../../contract/processes/process-ref.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../contract/units.ts';
import { Store } from './store.ts';

/** As far back as a chart can go. */
const KEEP_DAYS = 30;
/** An old sample shows only in long charts, which have no room for detail. */
const THINNING = [
  { olderThanHours: 1, oneInMinutes: 1 },
  { olderThanHours: 48, oneInMinutes: 10 },
];
// With the thinning, these keep the file under 50 MB.
const MAX_OWNERS = 25;
const MAX_EVENTS = 3000;
const MAX_NAME = 64;

const TOTAL = 'active + idle + orphaned + leaked + unattributed';

export class History {
  readonly #store: Store;
  #thinnedAt = -Infinity;

  constructor(file: string, { mayRepair }: { mayRepair: boolean }) {
    this.#store = new Store(file, mayRepair);
  }

  get warnings(): string[] {
    return this.#store.warnings;
  }

  record(time: number, { states, unattributed_ptys: unattributed, processes }: Usage): void {
    this.#store.write((db) => {
      db.run(
        'INSERT OR REPLACE INTO pool_samples VALUES (?, ?, ?, ?, ?, ?)',
        time,
        states.active,
        states.idle,
        states.orphaned,
        states.leaked,
        unattributed,
      );
      const owners = processes.filter(({ owned_count: owned }) => owned > 0);
      for (const each of owners.slice(0, MAX_OWNERS)) {
        const name = each.name.slice(0, MAX_NAME);
        db.run(
          'INSERT OR REPLACE INTO owner_samples VALUES (?, ?, ?, ?, ?, ?, ?)',
          time,
          each.pid,
          each.start_id,
          name,
          each.owned_count,
          each.cpu_percent,
          each.memory_mb,
        );
      }
    });
    if (Math.abs(time - this.#thinnedAt) >= HOUR_MS) this.#thin(time);
  }

  /** The fullest sample in each `step`, so that no peak is averaged away. */
  samples(from: number, to: number, step: number): Sample[] {
    const fullest = `SELECT *, max(${TOTAL}) FROM pool_samples WHERE time BETWEEN ? AND ? GROUP BY CAST(time / ? AS INTEGER)`;
    const sql = `SELECT time, active, idle, orphaned, leaked, unattributed FROM (${fullest}) ORDER BY time`;
    return this.#store.read((db) => db.all<Sample>(sql, from, to, step));
  }

  trendOf({ pid, start_id: startId }: ProcessRef, from: number): OwnerSample[] {
    const sql =
      'SELECT time, ptys, cpu, memory FROM owner_samples WHERE time >= ? AND pid = ? AND start_id = ? ORDER BY time';
    return this.#store.read((db) => db.all<OwnerSample>(sql, from, pid, startId));
  }

  ownedByProgram(time: number): Map<string, number> {
    const sql = 'SELECT name, sum(ptys) AS ptys FROM owner_samples WHERE time = ? GROUP BY name';
    const rows = this.#store.read((db) => db.all<{ name: string; ptys: number }>(sql, time));
    return new Map(rows.map(({ name, ptys }) => [name, ptys]));
  }

  addEvent({ time, kind, title, body }: Activity): void {
    this.#store.write((db) =>
      db.run('INSERT INTO events VALUES (NULL, ?, ?, ?, ?)', time, kind, title, body),
    );
  }

  /** Newest first. */
  events(kind: Activity['kind'], limit: number): Activity[] {
    const sql = 'SELECT time, kind, title, body FROM events WHERE kind = ? ORDER BY id DESC LIMIT ?';
    return this.#store.read((db) => db.all<Activity>(sql, kind, limit));
  }

  snoozes(): Map<string, number> {
    const rows = this.#store.read((db) =>
      db.all<{ key: string; until: number }>('SELECT key, until FROM snoozes'),
    );
    return new Map(rows.map(({ key, until }) => [key, until]));
  }

  snooze(key: string, until: number): void {
    this.#store.write((db) => db.run('INSERT OR REPLACE INTO snoozes VALUES (?, ?)', key, until));
  }

  close(): void {
    this.#store.close();
  }

  #thin(now: number): void {
    this.#thinnedAt = now;
    this.#store.write((db) => {
      db.run('DELETE FROM pool_samples WHERE time < ?', now - KEEP_DAYS * DAY_MS);
      for (const { olderThanHours, oneInMinutes } of THINNING) {
        const peaks = `SELECT time, max(${TOTAL}) FROM pool_samples WHERE time < ?1 GROUP BY CAST(time / ?2 AS INTEGER)`;
        db.run(
          `DELETE FROM pool_samples WHERE time < ?1 AND time NOT IN (SELECT time FROM (${peaks}))`,
          now - olderThanHours * HOUR_MS,
          oneInMinutes * MINUTE_MS,
        );
      }
      db.run('DELETE FROM owner_samples WHERE time NOT IN (SELECT time FROM pool_samples)');
      db.run(
        'DELETE FROM events WHERE time < ? OR id <= (SELECT max(id) FROM events) - ?',
        now - KEEP_DAYS * DAY_MS,
        MAX_EVENTS,
      );
      db.run('DELETE FROM snoozes WHERE until < ?', now);
    });
  }
}
