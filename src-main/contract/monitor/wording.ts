import { describeBlindSpots } from '../terminals/blind-spots.ts';
import { groupFindings, type FindingGroup } from '../terminals/finding-groups.ts';
import { describePool, POOL_STATES } from '../terminals/pool.ts';
import type { Usage } from '../terminals/usage.ts';
import { describeGroup } from '../terminals/wording.ts';
import { describeDuration } from '../text/quantities.ts';
import { HOUR_MS, MINUTE_MS } from '../units.ts';
import type { Forecast } from './history.ts';
import type { Alert } from './snapshot.ts';

export const SETTINGS_BROKEN = 'The settings file is broken; auto-kill and auto-release are suspended';
export const NOTIFICATIONS_FAIL = 'Notifications are not getting through';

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

/** For the webhook and the log. */
export function bodyWithCommand({ body, command }: Alert): string {
  return command ? `${body} Run: ${command}` : body;
}
