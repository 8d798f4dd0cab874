import {
  MAX_OWNERS,
  type Activity,
  type OwnerSample,
  type Sample,
} from '../../../contract/monitor/history.ts';
import type { ProcessRef } from '../../../contract/processes/process-ref.ts';
import { DEFAULTS } from '../../../contract/settings/settings.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { thin } from '../../../features/terminals/history/thinning.ts';
import { UsualUse } from '../../../features/terminals/history/usual-use.ts';
import { SELF_TEST_LEAKER } from '../../processes/program-rules.ts';
import { Coverage } from './coverage.ts';
import type { Connection } from './database.ts';
import { Notes } from './notes.ts';
import { MAX_NAME, TOTAL } from './schema.ts';
import { Store } from './store.ts';

const SAMPLE = 'time, active, idle, orphaned, leaked, unattributed';
const LOSS = {
  kind: 'alert',
  title: 'The history starts afresh',
  body: 'Its file was deleted, emptied or damaged while Honk was running.',
} as const;

export interface Holder {
  name: string;
  ptys: number;
}

export class History {
  readonly coverage: Coverage;
  readonly usual: UsualUse;
  readonly notes: Notes;
  readonly #store: Store;
  #hasRecorded = false;

  constructor(file: string, { mayRepair }: { mayRepair: boolean }) {
    this.#store = new Store(file, mayRepair);
    this.coverage = new Coverage(this.#store);
    this.usual = new UsualUse(this.#store);
    this.notes = new Notes(this.#store);
  }

  get warnings(): string[] {
    return this.#store.warnings;
  }

  record(time: number, scanned: Usage, intervalSecs = DEFAULTS.scan_interval_secs): void {
    const usage = withoutSelfTest(scanned);
    this.#store.write((db) => {
      const isEmpty = db.all('SELECT 1 FROM pool_samples LIMIT 1').length === 0;
      if (isEmpty && this.#hasRecorded) insertEvent(db, { time, ...LOSS });
      insertSample(db, time, usage);
      this.coverage.note(db, time, intervalSecs);
      this.usual.note(db, time, usage);
    });
    this.#hasRecorded = this.warnings.length === 0;
  }

  /** What goes is gone for good, so `now` must be a time that has surely come. */
  thin(now: number): void {
    this.#store.write((db) => thin(db, now));
    this.#store.shrink();
  }

  /** The fullest sample in each `step`, so that no peak is averaged away. */
  samples(from: number, to: number, step: number): Sample[] {
    const fullest = `SELECT *, max(${TOTAL}) FROM pool_samples WHERE time BETWEEN ? AND ? GROUP BY CAST(time / ? AS INTEGER)`;
    const sql = `SELECT ${SAMPLE} FROM (${fullest}) ORDER BY time`;
    return this.#store.read((db) => db.all<Sample>(sql, from, to, step));
  }

  /** The first, the last or the fullest sample of this time. Of equally full ones, the first. */
  sample(which: 'first' | 'last' | 'fullest', from: number, to: number): Sample | undefined {
    const order = { first: 'time', last: 'time DESC', fullest: `${TOTAL} DESC, time` }[which];
    const sql = `SELECT ${SAMPLE} FROM pool_samples WHERE time BETWEEN ? AND ? ORDER BY ${order} LIMIT 1`;
    return this.#store.read((db) => db.all<Sample>(sql, from, to))[0];
  }

  /** The program that owned the most in the sample of this time. */
  topHolder(time: number): Holder | undefined {
    const sql = `SELECT name, ptys FROM top_holders WHERE time = ?1
      UNION ALL SELECT name, sum(ptys) FROM owner_samples WHERE time = ?1 GROUP BY name
      ORDER BY ptys DESC LIMIT 1`;
    return this.#store.read((db) => db.all<Holder>(sql, time))[0];
  }

  trendOf({ pid, start_id: startId }: ProcessRef, from: number, to = Date.now()): OwnerSample[] {
    const sql =
      'SELECT time, ptys, cpu, memory FROM owner_samples WHERE time BETWEEN ? AND ? AND pid = ? AND start_id = ? ORDER BY time';
    return this.#store.read((db) => db.all<OwnerSample>(sql, from, to, pid, startId));
  }

  ownedByProgram(time: number): Map<string, number> {
    const sql = 'SELECT name, sum(ptys) AS ptys FROM owner_samples WHERE time = ? GROUP BY name';
    const rows = this.#store.read((db) => db.all<{ name: string; ptys: number }>(sql, time));
    return new Map(rows.map(({ name, ptys }) => [name, ptys]));
  }

  addEvent(event: Activity): void {
    this.#store.write((db) => insertEvent(db, event));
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

  snooze(keys: string[], until: number): void {
    this.#store.write((db) => {
      for (const key of keys) db.run('INSERT OR REPLACE INTO snoozes VALUES (?, ?)', key, until);
    });
  }

  close(): void {
    this.#store.close();
  }
}

function insertEvent(db: Connection, { time, kind, title, body }: Activity): void {
  db.run('INSERT INTO events VALUES (NULL, ?, ?, ?, ?)', time, kind, title, body);
}

/** A self-test's leak is on purpose, and would puzzle whoever reads the chart later. */
function withoutSelfTest(usage: Usage): Usage {
  const isKept = ({ name }: { name: string }): boolean => name !== SELF_TEST_LEAKER;
  const onPurpose = usage.programs.find((program) => !isKept(program))?.leaked_count ?? 0;
  return {
    ...usage,
    states: { ...usage.states, leaked: usage.states.leaked - onPurpose },
    processes: usage.processes.filter(isKept),
    programs: usage.programs.filter(isKept),
  };
}

function insertSample(db: Connection, time: number, usage: Usage): void {
  const { active, idle, orphaned, leaked } = usage.states;
  const counts = [active, idle, orphaned, leaked, usage.unattributed_ptys];
  db.run('INSERT OR REPLACE INTO pool_samples VALUES (?, ?, ?, ?, ?, ?)', time, ...counts);

  const owners = usage.processes.filter(({ owned_count: owned }) => owned > 0);
  for (const each of owners.slice(0, MAX_OWNERS)) {
    const identity = [each.pid, each.start_id, each.name.slice(0, MAX_NAME)];
    const figures = [each.owned_count, each.cpu_percent, each.memory_mb];
    db.run(
      'INSERT OR REPLACE INTO owner_samples VALUES (?, ?, ?, ?, ?, ?, ?)',
      time,
      ...identity,
      ...figures,
    );
  }

  // A program of many small processes may have none among those owners.
  const [top] = usage.programs;
  if (top) {
    db.run(
      'INSERT OR REPLACE INTO top_holders VALUES (?, ?, ?)',
      time,
      top.name.slice(0, MAX_NAME),
      top.pty_count,
    );
  }
}
