import { groupFindings } from '../leaks/finding-groups.ts';
import type { Usage } from '../leaks/usage.ts';
import { describeGroup, describePool } from '../leaks/wording.ts';
import { describeDuration } from '../text/quantities.ts';
import { HOUR_MS, MINUTE_MS } from '../units.ts';
import type { Forecast } from './history.ts';

/** The state of the machine in one sentence. */
export function headline(
  { suspected_leaks: findings, pool }: Usage,
  forecast: Forecast | null = null,
): string {
  const [worst] = groupFindings(findings).toSorted((a, b) => b.ptyCount - a.ptyCount);
  const state = worst ? describeGroup(worst) : `No leaks found; ${describePool(pool)}`;
  return forecast ? `${state}; the pool ${describeForecast(forecast)}` : state;
}

export function describeForecast({ seconds_left: left }: Forecast): string {
  return left === 0 ? 'has run out' : `runs out in about ${describeDuration(left)}`;
}

export function describeGrowth({ ptys_per_hour: rate, driver }: Forecast): string {
  const perMinute = rate / (HOUR_MS / MINUTE_MS);
  const pace = perMinute >= 2 ? `${Math.round(perMinute)} a minute` : `${rate} an hour`;
  const cause = driver ? `, mostly through ${driver}` : '';
  return `Use is growing by ${pace}${cause}`;
}
