import { describeDuration } from '../text/quantities.ts';
import { HOUR_MS, MINUTE_MS } from '../units.ts';
import { describeBlindSpots } from './blind-spots.ts';
import { groupFindings, type FindingGroup } from './finding-groups.ts';
import type { Forecast } from './history.ts';
import { describePool, POOL_STATES } from './pool.ts';
import type { Usage } from './usage.ts';
import { describeGroup } from './wording.ts';

/** The state of the machine in one sentence. */
export function headline(usage: Usage, forecast: Forecast | null = null): string {
  const state = describeState(usage);
  if (!forecast || usage.pool_level === 'full') return state;
  // The largest holder is otherwise taken for the cause.
  const named = worstGroup(usage)?.lead.name;
  const cause =
    named && forecast.driver && forecast.driver !== named ? `, mostly through ${forecast.driver}` : '';
  return `${state}; the pool ${describeForecast(forecast)}${cause}`;
}

export function worstGroup({ suspected_leaks: findings }: Usage): FindingGroup | undefined {
  return groupFindings(findings).toSorted((a, b) => b.ptyCount - a.ptyCount)[0];
}

function describeState(usage: Usage): string {
  const { pool, pool_level: level } = usage;
  const worst = worstGroup(usage);
  if (worst) return level === 'full' ? `${POOL_STATES.full}: ${describeGroup(worst)}` : describeGroup(worst);

  const blindSpot = describeBlindSpots(usage);
  if (level !== 'ok') return `${POOL_STATES[level]}, and ${blindSpot ?? 'no leak explains it'}`;
  return blindSpot ? `No leak in sight, but ${blindSpot}` : `No leaks found; ${describePool(pool)}`;
}

export function describeForecast({ seconds_left: left }: Forecast): string {
  return left === 0 ? 'has run out' : `runs out in about ${describeDuration(Math.max(1, left))}`;
}

export function describeGrowth({ ptys_per_hour: rate, driver }: Forecast): string {
  const perMinute = rate / (HOUR_MS / MINUTE_MS);
  const pace = perMinute >= 2 ? `${Math.round(perMinute)} a minute` : `${rate} an hour`;
  const cause = driver ? `, mostly through ${driver}` : '';
  return `Use is growing by ${pace}${cause}`;
}
