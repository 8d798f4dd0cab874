import type { Actor } from '../../../contract/audit/actors.ts';
import type { Activity, Severity } from '../../../contract/monitor/history.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { stateFile } from '../../../system/paths.ts';
import { Coverage } from './coverage.ts';
import type { Connection } from './database.ts';
import { Notes } from './notes.ts';
import { subjectOfOldRow } from './schema.ts';
import { Store } from './store.ts';

/** As far back as a chart can go. */
export const KEEP_DAYS = 30;
/** With the features' own thinning, this keeps the file under 50 MB. */
export const MAX_EVENTS = 3000;

const LOSS = {
  kind: 'alert',
  title: 'The history starts afresh',
  body: 'Its file was deleted, emptied or damaged while Honk was running.',
} as const;

/** What code needs to know of a row, so that it never has to read its words. */
export interface Subject {
  /** The kind of event that was put into those words. */
  event: string | null;
  pid: number | null;
}

/** Without a severity, an alert or a hang is a warning, and anything else is for information. */
export type NewEvent = Omit<Activity, 'severity'> & { severity?: Severity };

interface StoredEvent extends Omit<Activity, 'severity' | 'actor'>, Subject {
  severity: Severity | null;
  actor: Actor | null;
}

/** The events, and when a monitor was watching. Each feature keeps its samples in the same `store`. */
export class History {
  readonly store: Store;
  readonly coverage: Coverage;
  readonly notes: Notes;
  #hasRecorded = false;

  constructor(file: string, { mayRepair }: { mayRepair: boolean }) {
    this.store = new Store(file, mayRepair);
    this.coverage = new Coverage(this.store);
    this.notes = new Notes(this.store);
  }

  get warnings(): string[] {
    return this.store.warnings;
  }

  recordScan(time: number, intervalSecs: number, writeSamples: (db: Connection) => void): void {
    this.store.write((db) => {
      const isEmpty = db.all('SELECT 1 FROM watched_spans LIMIT 1').length === 0;
      if (isEmpty && this.#hasRecorded) insertEvent(db, { time, ...LOSS });
      this.coverage.note(db, time, intervalSecs);
      writeSamples(db);
    });
    this.#hasRecorded = this.warnings.length === 0;
  }

  forgetOld(now: number): void {
    const oldest = now - KEEP_DAYS * DAY_MS;
    this.store.write((db) => {
      db.run('DELETE FROM watched_spans WHERE end < ?', oldest);
      db.run('DELETE FROM events WHERE time < ?', oldest);
      db.run('DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?', MAX_EVENTS);
      db.run('DELETE FROM event_subjects WHERE id NOT IN (SELECT id FROM events)');
      db.run('DELETE FROM event_details WHERE id NOT IN (SELECT id FROM events)');
      db.run('DELETE FROM snoozes WHERE until < ?', now);
    });
    this.store.shrink();
  }

  addEvent(row: NewEvent, subject?: Partial<Subject>): void {
    this.store.write((db) => insertEvent(db, row, subject));
  }

  /** Newest first. */
  events(kind: Activity['kind'], limit: number): (Activity & Subject)[] {
    const sql = `SELECT time, kind, title, body, event, pid, severity, actor
      FROM events LEFT JOIN event_subjects USING (id) LEFT JOIN event_details USING (id)
      WHERE kind = ? ORDER BY id DESC LIMIT ?`;
    const usual = kind === 'alert' || kind === 'hang' ? 'warning' : 'info';
    return this.store.read<StoredEvent>(sql, kind, limit).map((row) => ({
      ...row,
      ...(row.event === null && subjectOfOldRow(row)),
      severity: row.severity ?? usual,
      actor: row.actor ?? undefined,
    }));
  }

  /** The snoozes in an old history. New ones go into a file of their own. */
  snoozes(): [key: string, until: number][] {
    const rows = this.store.read<{ key: string; until: number }>('SELECT key, until FROM snoozes');
    return rows.map(({ key, until }) => [key, until]);
  }

  close(): void {
    this.store.close();
  }
}

/** Reads the history beside whichever monitor is writing it. */
export function withHistory<Result>(use: (history: History) => Result): Result {
  const history = new History(stateFile('history'), { mayRepair: false });
  try {
    return use(history);
  } finally {
    history.close();
  }
}

function insertEvent(
  db: Connection,
  row: NewEvent,
  { event = row.kind, pid = null }: Partial<Subject> = {},
): void {
  db.run('INSERT INTO events VALUES (NULL, ?, ?, ?, ?)', row.time, row.kind, row.title, row.body);
  db.run('INSERT OR REPLACE INTO event_subjects VALUES (last_insert_rowid(), ?, ?)', event, pid);
  const { severity = null, actor = null } = row;
  db.run('INSERT OR REPLACE INTO event_details VALUES (last_insert_rowid(), ?, ?)', severity, actor);
}
