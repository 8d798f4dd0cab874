import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../contract/units.ts';
import { advanceClock } from './trusted-time.ts';

const START = Date.parse('2026-01-01');
const SETTLED = { version: 1, trusted: START, claimed: START, probation_ms: 0, uptime_ms: 0 };

/** How far ahead of the true time the trusted one is, in days, at hourly looks. */
function leads(hours, errorAt) {
  let state = SETTLED;
  return Array.from({ length: hours }, (_, hour) => {
    const passed = (hour + 1) * HOUR_MS;
    state = advanceClock(state, START + passed + errorAt(hour), passed);
    return (state.trusted - START - passed) / DAY_MS;
  });
}

test('a right clock is trusted as it goes', () => {
  expect(new Set(leads(72, () => 0))).toEqual(new Set([0]));
});

test.each([0, 10, 23, 24])('a clock that is ahead for 20 hours from hour %i is never trusted', (from) => {
  const errorAt = (hour) => (hour >= from && hour < from + 20 ? 40 * DAY_MS : 0);
  expect(Math.max(...leads(96, errorAt))).toBe(0);
});

test('one that stays ahead, as after a long shutdown, is trusted within two days', () => {
  expect(leads(48, () => 40 * DAY_MS).at(-1)).toBe(40);
});

test('a first look, or one after weeks without any, does not take the clock’s word', () => {
  expect(advanceClock(undefined, START, HOUR_MS).trusted).toBe(0);
  expect(advanceClock(SETTLED, START + 60 * DAY_MS, 20 * DAY_MS).trusted).toBe(START + 20 * DAY_MS);
});

test('a reboot counts only the uptime since', () => {
  const state = advanceClock({ ...SETTLED, uptime_ms: 5 * HOUR_MS }, START + DAY_MS, HOUR_MS);
  expect(state.trusted).toBe(START + HOUR_MS);
});
