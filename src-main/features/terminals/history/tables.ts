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
