import fc from 'fast-check';
import { expect } from 'vitest';
import { openHistory } from '../../../testing/history.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { forecast } from './forecast.ts';
import { findTrend } from './trend.ts';

const MINUTE = 60_000;
/** A sample every 30 s; `total` gets the minute and the sample's index. */
const series = (minutes, total, from = 0) =>
  Array.from({ length: minutes * 2 + 1 }, (_, index) => ({
    time: (from + index / 2) * MINUTE,
    leaked: Math.floor(total(index / 2, index)),
    active: 0,
    idle: 0,
    orphaned: 0,
    unattributed: 0,
  }));
const trendOf = (samples) => findTrend(samples, { used: samples.at(-1).leaked, max: 511 }, 15 * MINUTE);
const noise = (seed, size) =>
  fc.sample(fc.noBias(fc.integer({ min: -size, max: size })), { seed, numRuns: 3000 });
const SEEDS = Array.from({ length: 25 }, (_, seed) => seed);

function expectRate(samples, perHour, tolerance = 0.15) {
  expect(Math.abs(trendOf(samples).ptys_per_hour / perHour - 1)).toBeLessThan(tolerance);
}

test('twenty a minute is seen within three minutes, also after a calm day', () => {
  const samples = [...series(600, () => 31), ...series(3, (minute) => 31 + 20 * minute, 600.5)];
  expectRate(samples, 1200, 0.45);
  expect(trendOf(series(3, (minute) => 31 + 20 * minute))).toMatchObject({
    ptys_per_hour: 1200,
    seconds_left: 21 * 60,
  });
});

test('one an hour is seen through the noise of tabs opening and closing', () => {
  expectRate(
    series(8 * 60, (minute) => 20 + minute / 60),
    1,
  );
  const jitter = noise(1, 1);
  expectRate(
    series(20 * 60, (minute, index) => 20 + minute / 60 + jitter[index]),
    1,
  );
});

test('repeated bursts give their average rate', () => {
  expectRate(
    series(170, (minute) => 10 + 30 * Math.floor(minute / 20)),
    90,
  );
});

test('flat, noisy, one burst, and growth that has stopped all give nothing', () => {
  expect(trendOf(series(300, () => 40))).toBeNull();
  expect(trendOf(series(30, (minute) => (minute < 15 ? 10 : 300)))).toBeNull();
  expect(trendOf(series(25, (minute) => 10 + 10 * Math.min(minute, 20)))).toBeNull();
  for (const jitter of SEEDS.map((seed) => noise(seed, 12))) {
    expect(trendOf(series(240, (_, index) => 60 + jitter[index]))).toBeNull();
  }
});

test('a restart of the leaker starts the trend afresh', () => {
  const before = series(20, (minute) => 10 + 20 * minute);
  expect(trendOf([...before, ...series(1, () => 10, 20.5)])).toBeNull();
  expectRate([...before, ...series(10, (minute) => 10 + 2 * minute, 20.5)], 120);
});

test('a night’s sleep does not dilute the rate', () => {
  const evening = series(120, (minute) => 10 + minute / 6);
  expectRate([...evening, ...series(10, (minute) => 30 + minute / 6, 600)], 10);
});

test('the driver is the program that grew, not the largest', ({ scene }) => {
  const history = openHistory(`${scene.home}/history.db`);
  const machine = new Machine();
  machine.leak(machine.run('tmux'), 200);
  const agent = machine.run('gemini');
  for (let minute = 0; minute <= 6; minute++) {
    machine.leak(agent, 10);
    history.record(minute * MINUTE, machine.usage());
  }
  expect(forecast(history, machine.usage(), 6 * MINUTE, 60)).toMatchObject({
    driver: 'gemini',
    ptys_per_hour: expect.closeTo(600, -2),
  });
});

test.for([0, 300])('the forecast ends with its leaker, beside %i other terminals', (others, { scene }) => {
  const history = openHistory(`${scene.home}/history.db`);
  const forecastWith = (leaked, time) => {
    const machine = new Machine();
    machine.leak(machine.run('tmux'), others);
    machine.leak(machine.run('gemini'), leaked);
    history.record(time, machine.usage());
    return forecast(history, machine.usage(), time, 30);
  };
  const during = Array.from({ length: 21 }, (_, step) => forecastWith(2 * step, step * 10_000));
  expect(during.at(-1).driver).toBe('gemini');
  expect([201_000, 231_000, 261_000].map((time) => forecastWith(0, time))).toEqual([null, null, null]);
});

test.for([0.5, 1, 2.5, 4])(
  'a burst of 250 shells, %d minutes ago, is no part of a leak’s rate',
  (ago, { scene }) => {
    const history = openHistory(`${scene.home}/history.db`);
    const machine = new Machine();
    const [agent, server] = [machine.run('gemini'), machine.run('tmux')];
    for (let step = 0; step <= 36; step++) {
      machine.leak(agent, 5);
      // It takes two scans to open them all.
      const isBursting = [0, 1].includes(step - (36 - 6 * ago));
      for (let shell = 0; isBursting && shell < 125; shell++) machine.session(server);
      history.record(step * 10_000, machine.usage());
    }
    const { driver, ptys_per_hour: rate } = forecast(history, machine.usage(), 6 * MINUTE, 10);
    expect([driver, Math.round(rate / 60)]).toEqual(['gemini', 30]);
  },
);

test('a few terminals that are in use foretell nothing, and a flood of them does', () => {
  const inUse = (total) =>
    series(4, total).map((sample) => ({ ...sample, leaked: 0, active: sample.leaked }));
  expect(trendOf(inUse((minute) => 3 + 1.5 * minute))).toBeNull();
  expect(trendOf(inUse((minute) => 3 + 30 * minute))).toMatchObject({ ptys_per_hour: 1800 });
});
