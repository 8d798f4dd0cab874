import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Connection } from '../../../core/monitor/history/database.ts';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { TABLES } from './tables.ts';

const DAY = 86_400_000;
const open = (scene) => openHistory(`${scene.home}/history.db`);
const usage = new Machine().usage();

test('a month at its busiest is thinned, keeps its peaks, shrinks and stays under 50 MB', ({ scene }) => {
  const db = new Connection(`${scene.home}/history.db`, TABLES);
  const fill = (from, to, step) =>
    db.run(
      'WITH RECURSIVE t(n) AS (SELECT ?1 UNION ALL SELECT n + ?3 FROM t WHERE n + ?3 < ?2) INSERT INTO pool_samples SELECT n, 1, 0, 0, 0, 0 FROM t',
      from,
      to,
      step,
    );
  const now = 31 * DAY;
  fill(0, now - 2 * DAY, 600_000);
  fill(now - 2 * DAY, now - DAY / 12, 60_000);
  fill(now - DAY / 12, now, 1000);
  db.run('UPDATE pool_samples SET leaked = 400 WHERE time = ?', now - 5_007_000);
  db.run(
    `WITH RECURSIVE p(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM p WHERE n < 25)
          INSERT INTO owner_samples SELECT time, 4000000 + n, 'abcdefab-1234567890', ?, 100, 1.23, 456.78 FROM pool_samples, p`,
    'x'.repeat(64),
  );

  const sizeBefore = statSync(`${scene.home}/history.db`).size;
  const history = open(scene);
  history.record(now, usage);
  history.forgetOld(now);
  const kept = history.samples(0, now, 1);
  expect(history.stored.warnings).toEqual([]);
  expect(kept[0].time).toBe(DAY);
  expect(kept.filter(({ time }) => time >= now - 7_200_000 && time < now - 3_600_000)).toHaveLength(60);
  expect(kept.filter(({ leaked }) => leaked === 400)).toHaveLength(1);
  expect(db.all('SELECT count(DISTINCT time) AS times FROM owner_samples')).toEqual([
    { times: kept.length - 1 },
  ]);
  expect(statSync(`${scene.home}/history.db`).size).toBeLessThan(Math.min(50e6, sizeBefore * 0.9));
});

test.for([
  ['is not a database', () => Buffer.from('not a database, but somebody’s data'.repeat(9))],
  ['has a damaged table', (good) => good.fill(0xff, 4096)],
])('a file that %s is set aside whole', ([, damage], { scene }) => {
  const file = `${scene.home}/history.db`;
  open(scene).record(1, usage);
  const damaged = damage(readFileSync(file));
  writeFileSync(file, damaged);

  const history = open(scene);
  history.record(2, usage);
  const aside = readdirSync(scene.home).find((name) => name.includes('damaged'));
  expect(readFileSync(`${scene.home}/${aside}`).equals(damaged)).toBe(true);
  expect(history.stored.warnings).toEqual([expect.stringContaining(aside)]);
  expect(history.samples(0, 9, 1)).toHaveLength(1);
});

test('a file from a newer Honk is left as it is', ({ scene }) => {
  new Connection(`${scene.home}/history.db`).run('PRAGMA user_version = 99');
  const before = readFileSync(`${scene.home}/history.db`);
  const history = open(scene);
  history.record(1, usage);
  expect(history.stored.warnings).toEqual([expect.stringContaining('newer Honk')]);
  expect(readFileSync(`${scene.home}/history.db`).equals(before)).toBe(true);
});
