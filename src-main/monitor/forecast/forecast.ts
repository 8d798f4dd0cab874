import type { Usage } from '../../contract/leaks/usage.ts';
import { RANGES, type Forecast } from '../../contract/monitor/history.ts';
import type { History } from '../history/history.ts';
import { findTrend } from './trend.ts';

const RECENT_MS = 10 * 60_000;
const SHORTEST_SLEEP_MS = 15 * 60_000;

/** Forecasts from the history, and names the program that accounts for at least half of the growth. */
export function forecast(history: History, usage: Usage, now: number, intervalSecs: number): Forecast | null {
  const samples = [
    ...history.samples(now - RANGES['24 hours'], now - RECENT_MS, 60_000),
    ...history.samples(now - RECENT_MS + 1, now, 5000),
  ];
  const trend = findTrend(samples, usage.pool, Math.max(SHORTEST_SLEEP_MS, 3000 * intervalSecs));
  if (!trend) return null;

  const { since, rise, ...figures } = trend;
  const before = history.ownedByProgram(since);
  const [top] = usage.programs
    .map(({ name, pty_count: count }) => ({ name, growth: count - (before.get(name) ?? 0) }))
    .sort((a, b) => b.growth - a.growth);
  return { ...figures, driver: top && top.growth >= rise / 2 ? top.name : null };
}
