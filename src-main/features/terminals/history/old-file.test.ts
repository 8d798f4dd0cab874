import { copyFileSync } from 'node:fs';
import Database from 'libsql';
import { afterEach, expect, vi } from 'vitest';
import { recapOf } from '../../../core/monitor/history/recap.ts';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { FEATURES } from '../../features.ts';

const TABLES = ['pool_samples', 'owner_samples', 'events', 'snoozes'];

afterEach(() => vi.useRealTimers());

test('the oldest history opens whole, and keeps its rows and its version', async ({ scene }) => {
  const file = `${scene.home}/history.db`;
  copyFileSync('e2e/fixtures/first-release/history.db', file);
  const rows = (sql) => new Database(file).prepare(sql).raw().all();
  const dump = () => TABLES.map((table) => rows(`SELECT * FROM ${table}`));
  const before = dump();
  const [[start, last]] = rows('SELECT min(time), max(time) FROM pool_samples');
  const end = last + 600_000;
  vi.useFakeTimers({ toFake: ['Date'], now: end });

  const history = openHistory(file);
  expect(recapOf(history.stored, FEATURES, { start, end })).toMatchObject({
    peak: { total_ptys: 43, name: 'gemini', held_ptys: 40 },
    unmeasured_secs: 600,
    events: [{ kind: 'alert', title: 'gemini is holding 40 unused terminals' }],
    warnings: [],
  });
  history.record(end, new Machine().usage());
  expect(dump().map((table, index) => table.slice(0, before[index].length))).toEqual(before);
  expect(rows('PRAGMA user_version')).toEqual([[1]]);
});
