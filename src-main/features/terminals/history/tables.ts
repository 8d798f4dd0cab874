import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../contract/units.ts';
import type { Connection } from '../../../core/monitor/history/database.ts';
import { KEEP_DAYS } from '../../../core/monitor/history/history.ts';

export const TABLES = `
  CREATE TABLE IF NOT EXISTS pool_samples (
    time INTEGER PRIMARY KEY, active INTEGER, idle INTEGER, orphaned INTEGER, leaked INTEGER, unattributed INTEGER
  );
  CREATE TABLE IF NOT EXISTS owner_samples (
    time INTEGER, pid INTEGER, start_id TEXT, name TEXT, ptys INTEGER, cpu REAL, memory REAL, PRIMARY KEY (time, pid)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS top_holders (time INTEGER PRIMARY KEY, name TEXT, ptys INTEGER);
  CREATE TABLE IF NOT EXISTS daily_peaks (day TEXT, name TEXT, ptys INTEGER, PRIMARY KEY (day, name)) WITHOUT ROWID;`;

/** SQL for all the PTYs in a row of `pool_samples`. */
export const TOTAL = 'active + idle + orphaned + leaked + unattributed';

/** SQL for whether a row's `time` lies in a recorded span. The oldest histories have samples and no spans. */
export const IS_IN_SPAN =
  'time <= coalesce((SELECT end FROM watched_spans WHERE start <= time ORDER BY start DESC LIMIT 1), -1)';

/** A name can be a thousand characters long, and is stored with every sample. */
export const MAX_NAME = 64;

/** An old sample shows only in long charts, which have no room for detail. */
const THINNING = [
  { olderThanHours: 1, oneInMinutes: 1 },
  { olderThanHours: 48, oneInMinutes: 10 },
];

/** Keeps only the peaks of old samples, and drops what is older still. */
export function thin(db: Connection, now: number): void {
  const oldest = now - KEEP_DAYS * DAY_MS;
  db.run('DELETE FROM pool_samples WHERE time < ?', oldest);
  for (const { olderThanHours, oneInMinutes } of THINNING) {
    const peaks = `SELECT time, max(${TOTAL}) FROM pool_samples WHERE time < ?1 GROUP BY CAST(time / ?2 AS INTEGER)`;
    db.run(
      `DELETE FROM pool_samples WHERE time < ?1 AND time NOT IN (SELECT time FROM (${peaks}))`,
      now - olderThanHours * HOUR_MS,
      oneInMinutes * MINUTE_MS,
    );
  }
  db.run('DELETE FROM owner_samples WHERE time NOT IN (SELECT time FROM pool_samples)');
  db.run('DELETE FROM top_holders WHERE time NOT IN (SELECT time FROM pool_samples)');

  db.run("DELETE FROM daily_peaks WHERE day < date(? / 1000, 'unixepoch', 'localtime')", oldest);
}

/** How far apart thinning can leave two samples of this age: the first of one step, and the last of the next. */
export function longestThinnedWait(ageMs: number): number {
  const step = THINNING.findLast(({ olderThanHours }) => ageMs > olderThanHours * HOUR_MS);
  return 2 * (step?.oneInMinutes ?? 0) * MINUTE_MS;
}
