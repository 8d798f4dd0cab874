import type { Span } from '../../../contract/monitor/history.ts';
import type { Forecast } from '../../../contract/terminals/history.ts';
import { usablePool } from '../../../contract/terminals/pool.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../contract/units.ts';
import type { PoolHistory } from '../history/pool-history.ts';
import { findTrend } from './trend.ts';

/** A fast leak needs fine samples, and only of its last minutes. A day of them would make each scan slow. */
const RECENT_MINUTES = 10;
const RECENT_STEP_MS = 5000;
/** A wait between samples is sleep when it is longer than this, and than a few intervals. */
const SHORTEST_SLEEP_MINUTES = 15;
const MISSED_SCANS = 3;

/** Forecasts from the history, and names the program that accounts for at least half of the growth. */
export function forecast(
  history: PoolHistory,
  usage: Usage,
  now: number,
  intervalSecs: number,
): Forecast | null {
  const recent = now - RECENT_MINUTES * MINUTE_MS;
  const samples = [
    ...history.samples(now - DAY_MS, recent, MINUTE_MS),
    ...history.samples(recent + 1, now - 1, RECENT_STEP_MS),
    // By itself, since a step keeps only its fullest sample, which would hide a fall that has just happened.
    ...history.samples(now, now, 1),
  ];
  const maxGap = Math.max(SHORTEST_SLEEP_MINUTES * MINUTE_MS, MISSED_SCANS * intervalSecs * SECOND_MS);
  const trend = findTrend(samples, usablePool(usage), maxGap);
  if (!trend) return null;

  const { spans, rise, ...figures } = trend;
  const [[name = null, growth = 0] = []] = [...growthByProgram(history, spans)].toSorted(
    ([, a], [, b]) => b - a,
  );
  return { ...figures, driver: growth >= rise / 2 ? name : null };
}

/** Both sides come from the history, which keeps only the largest owners and would make the rest look new. */
function growthByProgram(history: PoolHistory, spans: Span[]): Map<string, number> {
  const growth = new Map<string, number>();
  for (const { start, end } of spans) {
    const before = history.ownedByProgram(start);
    for (const [name, count] of history.ownedByProgram(end)) {
      growth.set(name, (growth.get(name) ?? 0) + count - (before.get(name) ?? 0));
    }
  }
  return growth;
}
