import type { Activity } from '../../../contract/monitor/history.ts';

/** Each entry takes the schema one version further, which shuts an older Honk out. */
export const MIGRATIONS = [
  `CREATE TABLE events (id INTEGER PRIMARY KEY, time INTEGER, kind TEXT, title TEXT, body TEXT);
  CREATE TABLE snoozes (key TEXT PRIMARY KEY, until INTEGER);`,
];

/** A table that is only added costs no version. Features add theirs in the same way, through the store. */
export const ADDITIONS = `
  CREATE TABLE IF NOT EXISTS watched_spans (start INTEGER PRIMARY KEY, end INTEGER);
  CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, json TEXT);
  CREATE TABLE IF NOT EXISTS event_subjects (id INTEGER PRIMARY KEY, event TEXT, pid INTEGER);
  CREATE TABLE IF NOT EXISTS event_details (id INTEGER PRIMARY KEY, severity TEXT, actor TEXT);`;

/** Upgrades a row that version 0.1.0 stored as words alone. Those words can no longer change. */
export function subjectOfOldRow({ kind, title, body }: Pick<Activity, 'kind' | 'title' | 'body'>): {
  event: string;
  pid: number | null;
} {
  const pid = /\bPID (\d+)/.exec(body)?.[1];
  return { event: title.startsWith('Auto-kill: ') ? 'auto-kill' : kind, pid: pid ? Number(pid) : null };
}
