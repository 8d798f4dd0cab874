/** Each entry takes the schema one version further, which shuts an older Honk out. Released entries are never edited. */
export const MIGRATIONS = [
  `CREATE TABLE pool_samples (
     time INTEGER PRIMARY KEY, active INTEGER, idle INTEGER, orphaned INTEGER, leaked INTEGER, unattributed INTEGER
   );
   CREATE TABLE owner_samples (
     time INTEGER, pid INTEGER, start_id TEXT, name TEXT, ptys INTEGER, cpu REAL, memory REAL, PRIMARY KEY (time, pid)
   ) WITHOUT ROWID;
   CREATE TABLE events (id INTEGER PRIMARY KEY, time INTEGER, kind TEXT, title TEXT, body TEXT);
   CREATE TABLE snoozes (key TEXT PRIMARY KEY, until INTEGER);`,
];

/**
 * Tables that an older Honk can do without, and so cost no version: after an upgrade, its daemon may still
 * be running. Whatever it writes has no rows here.
 */
export const ADDITIONS = `
  CREATE TABLE IF NOT EXISTS watched_spans (start INTEGER PRIMARY KEY, end INTEGER);
  CREATE TABLE IF NOT EXISTS top_holders (time INTEGER PRIMARY KEY, name TEXT, ptys INTEGER);
  CREATE TABLE IF NOT EXISTS daily_peaks (day TEXT, name TEXT, ptys INTEGER, PRIMARY KEY (day, name)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, json TEXT);`;

/** Of a row of `pool_samples`. */
export const TOTAL = 'active + idle + orphaned + leaked + unattributed';

/** Of a row with a `time`: it was not written by the first release. */
export const IS_IN_SPAN =
  'time <= coalesce((SELECT end FROM watched_spans WHERE start <= time ORDER BY start DESC LIMIT 1), -1)';

/** A name can be a thousand characters long, and is stored with every sample. */
export const MAX_NAME = 64;
