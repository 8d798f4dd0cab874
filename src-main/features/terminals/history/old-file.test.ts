import { copyFileSync } from 'node:fs';
import Database from 'libsql';
import { afterEach, expect, vi } from 'vitest';
import { History } from '../../../core/monitor/history/history.ts';
import { recapOf } from '../../../core/monitor/history/recap.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';

const TABLES = ['pool_samples', 'owner_samples', 'events', 'snoozes'];

afterEach(() => vi.useRealTimers());

test('a history of the first release opens whole, and that release can go on using it', async ({ scene }) => {
  const file = `${scene.home}/history.db`;
  copyFileSync('e2e/fixtures/first-release/history.db', file);
  const rows = (sql) => new Database(file).prepare(sql).raw().all();
  const dump = () => TABLES.map((table) => rows(`SELECT * FROM ${table}`));
  const before = dump();
  const [[start, last]] = rows('SELECT min(time), max(time) FROM pool_samples');
  const end = last + 600_000;
  vi.useFakeTimers({ toFake: ['Date'], now: end });

  const history = new History(file, { mayRepair: true });
  expect(recapOf(history, { start, end })).toMatchObject({
    peak: { total_ptys: 43, name: 'gemini', held_ptys: 40 },
    unmeasured_secs: 600,
    events: [{ kind: 'alert', title: 'gemini is holding 40 unused terminals' }],
    warnings: [],
  });
  history.record(end, new Machine().usage());
  expect(dump().map((table, index) => table.slice(0, before[index].length))).toEqual(before);
  expect(rows('PRAGMA user_version')).toEqual([[1]]);
});
