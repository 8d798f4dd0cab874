import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ScanLoop } from './scan-loop.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function loopWith(scanMs = 0) {
  const state = { scans: 0, running: 0, mostAtOnce: 0, pulse: 0 };
  const scan = async () => {
    state.scans++;
    state.mostAtOnce = Math.max(state.mostAtOnce, ++state.running);
    if (scanMs) await new Promise((resolve) => setTimeout(resolve, scanMs));
    state.running--;
  };
  const loop = new ScanLoop({ scan, intervalSecs: () => 30, pulse: () => state.pulse });
  void loop.start();
  return { loop, state };
}

test('it scans on the interval, and a second after the count moves', async () => {
  const { state } = loopWith();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(state.scans).toBe(3);
  state.pulse++;
  await vi.advanceTimersByTimeAsync(1000);
  expect(state.scans).toBe(4);
});

test('under constant churn, slow scans neither overlap nor run back to back', async () => {
  const { loop, state } = loopWith(2000);
  setInterval(() => state.pulse++, 100);
  void Promise.all([loop.scanNow(), loop.scanNow()]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(state.mostAtOnce).toBe(1);
  expect(state.scans).toBeLessThanOrEqual(14);
});

test.each([8, -8])('a clock that jumps %i hours costs one scan', async (hours) => {
  const { state } = loopWith();
  vi.setSystemTime(Date.now() + hours * 3_600_000);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(state.scans).toBe(2);
});
