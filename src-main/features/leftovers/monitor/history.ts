import { groupBy, sum } from '../../../contract/collections.ts';
import type { Leftovers, LiveAgent, MemoryPoint } from '../../../contract/leftovers/leftovers.ts';
import type { MemoryPeak, Span } from '../../../contract/monitor/history.ts';
import { DAY_MS, MINUTE_MS } from '../../../contract/units.ts';
import type { Coverage } from '../../../core/monitor/history/coverage.ts';
import type { Connection } from '../../../core/monitor/history/database.ts';
import { KEEP_DAYS, type History } from '../../../core/monitor/history/history.ts';
import type { Store } from '../../../core/monitor/history/store.ts';
import { SELF_TEST_FOLDER } from '../../../core/processes/program-rules.ts';

/** One row a minute, which has that minute's peak. `holders` is JSON. */
const TABLE = `
  CREATE TABLE IF NOT EXISTS memory_samples (
    minute INTEGER PRIMARY KEY, time INTEGER, agents_bytes INTEGER, leftovers_bytes INTEGER, holders TEXT
  );`;
const TOTAL = 'agents_bytes + leftovers_bytes';
const IN_SPAN = 'minute BETWEEN CAST(?1 / 60000 AS INTEGER) AND CAST(?2 / 60000 AS INTEGER)';
const KEEP_PEAK = `INSERT INTO memory_samples VALUES (?, ?, ?, ?, ?) ON CONFLICT (minute) DO UPDATE
  SET (time, agents_bytes, leftovers_bytes, holders) =
    (excluded.time, excluded.agents_bytes, excluded.leftovers_bytes, excluded.holders)
  WHERE excluded.agents_bytes + excluded.leftovers_bytes > ${TOTAL}`;

/** Enough to answer "what ate my memory" in one sentence. */
const MAX_HOLDERS = 3;
/** A name or a folder can be a thousand characters long, and is stored with every sample. */
const MAX_TEXT = 64;
/** An old sample shows only in long charts, which have no room for detail. */
const THINNING = { afterDays: 2, oneInMinutes: 10 };
/** About one for every three pixels of a chart. */
const MAX_POINTS = 240;

type Sample = Omit<MemoryPeak, 'at' | 'holders'> & { time: number };

/** The memory of agents and of leftovers over time. */
export class MemoryHistory {
  readonly #store: Store;
  readonly #coverage: Coverage;
  #written = { minute: 0, total: 0 };

  constructor({ store, coverage }: History) {
    store.addTables(TABLE);
    this.#store = store;
    this.#coverage = coverage;
  }

  writeSample(db: Connection, time: number, { agents, leftovers }: Leftovers): void {
    const minute = Math.floor(time / MINUTE_MS);
    const total = memoryOf(agents) + memoryOf(leftovers);
    // The statement would change nothing then, but is much of what an idle scan costs here.
    if (minute === this.#written.minute && total <= this.#written.total) return;
    this.#written = { minute, total };

    const holders = [...holdersAmong('agent', agents), ...holdersAmong('leftover', leftovers)];
    const largest = holders.toSorted((a, b) => b.memory_bytes - a.memory_bytes).slice(0, MAX_HOLDERS);
    const totals = [memoryOf(agents), memoryOf(leftovers)];
    db.run(KEEP_PEAK, minute, time, ...totals, JSON.stringify(largest));
  }

  thin(now: number): void {
    const peaks = `SELECT minute, max(${TOTAL}) FROM memory_samples WHERE time < ?1 GROUP BY minute / ${THINNING.oneInMinutes}`;
    const belowPeaks = `DELETE FROM memory_samples WHERE time < ?1 AND minute NOT IN (SELECT minute FROM (${peaks}))`;
    this.#store.write((db) => {
      db.run('DELETE FROM memory_samples WHERE time < ?', now - KEEP_DAYS * DAY_MS);
      db.run(belowPeaks, now - THINNING.afterDays * DAY_MS);
    });
  }

  peak({ start, end }: Span): MemoryPeak | undefined {
    const sql = `SELECT time, agents_bytes, leftovers_bytes, holders FROM memory_samples
      WHERE ${IN_SPAN} AND time BETWEEN ?1 AND ?2 AND ${TOTAL} > 0 ORDER BY ${TOTAL} DESC, time LIMIT 1`;
    const [row] = this.#store.read<Sample & { holders: string }>(sql, start, end);
    if (!row) return undefined;
    const { time, holders, ...totals } = row;
    return { ...totals, holders: JSON.parse(holders), at: new Date(time).toISOString() };
  }

  /** The fullest sample of each step, so that no peak is averaged away, and an empty point in each gap. */
  chart({ start, end }: Span): MemoryPoint[] {
    const stepMinutes = Math.ceil((end - start) / MINUTE_MS / MAX_POINTS);
    const fullest = `SELECT *, max(${TOTAL}) FROM memory_samples WHERE ${IN_SPAN} GROUP BY CAST(minute / ?3 AS INTEGER)`;
    const sql = `SELECT time, agents_bytes, leftovers_bytes FROM (${fullest}) WHERE time >= ?1`;
    const samples = this.#store.read<Sample>(sql, start, end, stepMinutes);

    const spans = this.#coverage.within(start, end);
    const gaps = spans.flatMap((span, index) => {
      const resumedAt = spans[index + 1]?.start ?? span.end;
      const isVisible = resumedAt - span.end > stepMinutes * MINUTE_MS;
      return isVisible ? [{ time: span.end + 1, agents_bytes: null, leftovers_bytes: null }] : [];
    });
    return [...samples, ...gaps].toSorted((a, b) => a.time - b.time);
  }
}

type Holder = Pick<LiveAgent, 'name' | 'project' | 'memory_bytes'>;

function holdersAmong(kind: 'agent' | 'leftover', all: Holder[]): MemoryPeak['holders'] {
  // The self-test runs a task for a moment, which is none of the user's.
  const users = all.filter(({ project }) => !project.includes(`/${SELF_TEST_FOLDER}`));
  const groups = groupBy(users, ({ name, project }) => `${name}\0${project}`);
  return [...groups.values()].map((some) => ({
    kind,
    name: some[0].name.slice(0, MAX_TEXT),
    project: some[0].project.slice(-MAX_TEXT),
    count: some.length,
    memory_bytes: memoryOf(some),
  }));
}

function memoryOf(holders: Holder[]): number {
  return sum(holders, (each) => each.memory_bytes);
}
