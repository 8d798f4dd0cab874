import { expect, test } from 'vitest';
import { poolLevel } from '../../../contract/terminals/pool.ts';
import { Episodes } from '../../../testing/episodes.ts';
import { Machine } from '../../../testing/machine.ts';
import { sectionOf } from '../findings/section.ts';
import { conditionsOf } from './conditions.ts';

const LIMITS = { pool_warning_percent: 70, pool_critical_percent: 90 };
const poolAt = (used) => ({ ...new Machine().usage(), pool: { used, max: 100 } });
const alertsFor = (usages) => {
  const episodes = new Episodes();
  return usages.map((usage) =>
    episodes
      .update(conditionsOf(usage, null, LIMITS))
      .map(({ level }) => level)
      .join(),
  );
};

test('the pool alerts once per episode, even while it hovers at a limit', () => {
  expect(alertsFor([70, 71, 69, 72, 91, 88, 92, 40, 71].map(poolAt))).toEqual([
    '',
    'warning',
    '',
    '',
    'critical',
    '',
    '',
    '',
    'warning',
  ]);
});

test('a jump past both limits gives only the louder alert', () => {
  expect(alertsFor([95, 80].map(poolAt))).toEqual(['critical', '']);
});

test('orphans alert as one group, once they hold more than the threshold', () => {
  const machine = new Machine();
  const usages = Array.from({ length: 6 }, () => {
    machine.orphan();
    return machine.usage();
  });
  expect(alertsFor(usages)).toEqual(['', '', '', '', 'warning', '']);
});

test('health follows the pool', () => {
  const healthAt = (used) =>
    sectionOf({ ...poolAt(used), pool_level: poolLevel({ used, max: 100 }, LIMITS) }).health;
  expect([70, 71, 91].map(healthAt)).toEqual(['ok', 'attention', 'critical']);
});

test('at the limit it says that the pool is full, also after it has said almost full', () => {
  const episodes = new Episodes();
  const titlesAt = (used, limits = LIMITS) =>
    episodes.update(conditionsOf(poolAt(used), null, limits)).map(({ title }) => title);
  expect([91, 100, 99, 100, 0].map((used) => titlesAt(used))).toEqual([
    ['Terminals have almost run out'],
    ['No new terminal can open'],
    [],
    [],
    [],
  ]);
  expect(titlesAt(100, { ...LIMITS, pool_critical_percent: 100 })).toEqual(['No new terminal can open']);
});

test('an alert is withdrawn once its episode is over', () => {
  const episodes = new Episodes();
  const endedAt = (used) => {
    const { open } = episodes;
    episodes.update(conditionsOf(poolAt(used), null, LIMITS));
    return open.filter((key) => !episodes.open.includes(key));
  };
  expect([91, 88, 80, 10].map(endedAt)).toEqual([[], [], ['pool:critical'], ['pool:warning']]);
});
