import { afterEach, beforeEach, expect, vi } from 'vitest';
import { runsOf, totalOf } from '../../../contract/terminals/history.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../contract/units.ts';
import { appendAudit } from '../../../core/remedies/audit.ts';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { chartOf } from './chart.ts';

const NOW = new Date(2026, 5, 20, 12).getTime();
const minutesAgo = (minutes) => NOW - minutes * MINUTE_MS;
const open = (scene) => openHistory(`${scene.home}/history.db`);
const empty = new Machine().usage();
const leaking = (leaked) => ({ ...empty, states: { ...empty.states, leaked } });

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: NOW }));
afterEach(() => vi.useRealTimers());

function watch(history, from, to, everyMinutes = 0.5) {
  for (let ago = from; ago >= to; ago -= everyMinutes) {
    history.record(minutesAgo(ago), leaking(7), everyMinutes * 60);
  }
}

test('time with no monitor, asleep or failing to scan is a gap, and a long interval is none', ({ scene }) => {
  watch(open(scene), 60, 55);
  const history = open(scene);
  watch(history, 45, 42);
  watch(history, 40, 38);
  history.stored.coverage.interrupt();
  watch(history, 30, 0, 10);

  const { samples, gaps } = chartOf(history, HOUR_MS);
  const edges = runsOf(samples, gaps).map((run) => [run[0].time, run.at(-1).time]);
  expect(edges).toEqual(
    [
      [60, 55],
      [45, 42],
      [40, 38],
      [30, 0],
    ].map((run) => run.map(minutesAgo)),
  );
});

test('thinning opens no gap', ({ scene }) => {
  const history = open(scene);
  watch(history, 3 * 1440, 3 * 1440 - 120, 1);
  history.record(NOW, empty);
  history.forgetOld(NOW);
  expect(history.samples(0, NOW, 1).length).toBeLessThan(20);
  expect(chartOf(history, 7 * DAY_MS).gaps).toEqual([{ start: minutesAgo(3 * 1440 - 120), end: NOW }]);
});

test('the fall after a remedy is drawn, however soon the leaker makes up for it', ({ scene }) => {
  const history = open(scene);
  watch(history, 600, 600);
  history.record(NOW - 3000, leaking(90));
  vi.setSystemTime(NOW - 2500);
  const machine = new Machine();
  machine.leak(machine.run('gemini'), 9);
  const { targets } = machine.plan();
  appendAudit([{ ...targets[0], event: 'outcome', route: 'auto-release', outcome: 'released' }]);
  history.record(NOW - 2000, leaking(1));
  history.record(NOW - 1000, leaking(60));
  vi.setSystemTime(NOW);
  expect(chartOf(history, DAY_MS).samples.map(totalOf)).toEqual([7, 90, 1, 60]);
});

test('ending a leaker is marked, and ending a leftover is not', ({ scene }) => {
  const history = open(scene);
  watch(history, 10, 0);
  const machine = new Machine();
  machine.leak(machine.run('gemini'), 9);
  const [target] = machine.plan().targets;
  const ended = { ...target, event: 'outcome', route: 'dashboard', outcome: 'ended' };
  appendAudit([ended, { ...ended, name: 'vite', members: [target] }]);
  expect(chartOf(history, HOUR_MS).marks).toMatchObject([{ label: 'gemini ended' }]);
});
