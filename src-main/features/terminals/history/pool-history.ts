import type { Span } from '../../../contract/monitor/history.ts';
import type { ProcessRef } from '../../../contract/processes/process.ts';
import { MAX_OWNERS, type OwnerSample, type Sample } from '../../../contract/terminals/history.ts';
import { withKeptApart } from '../../../contract/terminals/states.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { Coverage } from '../../../core/monitor/history/coverage.ts';
import type { Connection } from '../../../core/monitor/history/database.ts';
import type { History } from '../../../core/monitor/history/history.ts';
import type { Store } from '../../../core/monitor/history/store.ts';
import { SELF_TEST_LEAKER } from '../../../core/processes/program-rules.ts';
import { IS_IN_SPAN, longestThinnedWait, MAX_NAME, TABLES, thin, TOTAL } from './tables.ts';
import { UsualUse } from './usual-use.ts';

const SAMPLE = 'time, active, idle, orphaned, leaked, unattributed';
/** Where nothing says when a monitor watched, a wait this long is taken for a gap. */
const GUESSED_GAP_MS = 2 * MINUTE_MS;

interface Holder {
  name: string;
  ptys: number;
}

/** The samples of the pool and of its largest owners. */
export class PoolHistory {
  readonly usual: UsualUse;
  readonly #store: Store;
  readonly #coverage: Coverage;

  constructor({ store, coverage }: History) {
    store.addTables(TABLES);
    this.usual = new UsualUse(store);
    this.#store = store;
    this.#coverage = coverage;
  }

  writeSample(db: Connection, time: number, scanned: Usage): void {
    const usage = withoutSelfTest(scanned);
    insertSample(db, time, usage);
    this.usual.note(db, time, usage);
  }

  thin(now: number): void {
    this.#store.write((db) => thin(db, now));
  }

  /** The fullest sample in each `step`, so that no peak is averaged away. */
  samples(from: number, to: number, step: number): Sample[] {
    const fullest = `SELECT *, max(${TOTAL}) FROM pool_samples WHERE time BETWEEN ? AND ? GROUP BY CAST(time / ? AS INTEGER)`;
    const sql = `SELECT ${SAMPLE} FROM (${fullest}) ORDER BY time`;
    return this.#store.read<Sample>(sql, from, to, step);
  }

  /** The first, the last or the fullest sample of this time. Of equally full ones, the first. */
  sample(which: 'first' | 'last' | 'fullest', from: number, to: number): Sample | undefined {
    const order = { first: 'time', last: 'time DESC', fullest: `${TOTAL} DESC, time` }[which];
    const sql = `SELECT ${SAMPLE} FROM pool_samples WHERE time BETWEEN ? AND ? ORDER BY ${order} LIMIT 1`;
    return this.#store.read<Sample>(sql, from, to)[0];
  }

  /** The program that owned the most in the sample of this time. */
  topHolder(time: number): Holder | undefined {
    const sql = `SELECT name, ptys FROM top_holders WHERE time = ?1
      UNION ALL SELECT name, sum(ptys) FROM owner_samples WHERE time = ?1 GROUP BY name
      ORDER BY ptys DESC LIMIT 1`;
    return this.#store.read<Holder>(sql, time)[0];
  }

  trendOf({ pid, start_id: startId }: ProcessRef, from: number, to = Date.now()): OwnerSample[] {
    const sql =
      'SELECT time, ptys, cpu, memory FROM owner_samples WHERE time BETWEEN ? AND ? AND pid = ? AND start_id = ? ORDER BY time';
    return this.#store.read<OwnerSample>(sql, from, to, pid, startId);
  }

  ownedByProgram(time: number): Map<string, number> {
    const sql = 'SELECT name, sum(ptys) AS ptys FROM owner_samples WHERE time = ? GROUP BY name';
    const rows = this.#store.read<{ name: string; ptys: number }>(sql, time);
    return new Map(rows.map(({ name, ptys }) => [name, ptys]));
  }

  /** The parts of this time that were measured, oldest first. */
  measuredWithin(from: number, to: number): Span[] {
    return [...this.#coverage.within(from, to), ...this.#guessed(from, to)].toSorted(
      (a, b) => a.start - b.start,
    );
  }

  /** For old samples, which no recorded span covers. */
  #guessed(from: number, to: number): Span[] {
    const sql = `SELECT time FROM pool_samples WHERE time BETWEEN ? AND ? AND NOT ${IS_IN_SPAN} ORDER BY time`;
    const spans: Span[] = [];
    for (const { time } of this.#store.read<{ time: number }>(sql, from, to)) {
      const last = spans.at(-1);
      const longestWait = Math.max(GUESSED_GAP_MS, longestThinnedWait(Date.now() - (last?.end ?? time)));
      if (last && time - last.end <= longestWait) last.end = time;
      else spans.push({ start: time, end: time });
    }
    return spans;
  }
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
  const { active, idle, orphaned, leaked, kept = 0 } = withKeptApart(usage.states, usage.kept_ptys);
  // What a release kept is no trouble, and is too little for a series of its own.
  const counts = [active + kept, idle, orphaned, leaked, usage.unattributed_ptys];
  db.run('INSERT OR REPLACE INTO pool_samples VALUES (?, ?, ?, ?, ?, ?)', time, ...counts);

  const owners = usage.processes.filter(({ owned_count: owned }) => owned > 0);
  for (const each of owners.slice(0, MAX_OWNERS)) {
    const identity = [each.pid, each.start_id, each.name.slice(0, MAX_NAME)];
    const figures = [each.owned_count, each.cpu_percent, each.memory_mb];
    const row = [time, ...identity, ...figures];
    db.run('INSERT OR REPLACE INTO owner_samples VALUES (?, ?, ?, ?, ?, ?, ?)', ...row);
  }

  // A program of many small processes may have none among those owners.
  const [top] = usage.programs;
  if (!top) return;
  const name = top.name.slice(0, MAX_NAME);
  db.run('INSERT OR REPLACE INTO top_holders VALUES (?, ?, ?)', time, name, top.pty_count);
}
