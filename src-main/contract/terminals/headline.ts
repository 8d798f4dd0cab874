import { describeDuration, plural } from '../text/quantities.ts';
import { HOUR_MS, MINUTE_MS } from '../units.ts';
import { groupFindings, type FindingGroup } from './finding-groups.ts';
import type { Forecast } from './history.ts';
import { describePool, hiddenPtys, POOL_STATES } from './pool.ts';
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
  return `${state}; terminals ${describeForecast(forecast)}${cause}`;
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
  return left === 0 ? 'have run out' : `will run out in about ${describeDuration(Math.max(1, left))}`;
}

export function describeGrowth({ ptys_per_hour: rate, driver }: Forecast): string {
  const perMinute = rate / (HOUR_MS / MINUTE_MS);
  const pace = perMinute >= 2 ? `${Math.round(perMinute)} a minute` : `${rate} an hour`;
  const cause = driver ? `, mostly through ${driver}` : '';
  return `Use is growing by ${pace}${cause}`;
}

/** What Honk cannot vouch for, as a clause. Null when that is nothing. */
export function describeBlindSpots(usage: Usage): string | null {
  const { masterless_ptys: masterless, masterless_holders: holders, unread_processes: unread } = usage;
  const unheld = hiddenPtys(usage) - masterless;
  const clauses = [
    unread.length > 0 && `Honk cannot read the open files of ${nameFirst(unread)}`,
    masterless > 0 &&
      `Honk finds no other end for ${plural(masterless, 'terminal')} held by ${nameFirst(holders)}`,
    unheld > 0 &&
      `Honk cannot see who holds ${plural(unheld, masterless > 0 ? 'other terminal' : 'terminal')}`,
  ];
  return clauses.filter(Boolean).join('; ') || null;
}

/** Null when every process answered. */
export function describeUnread({ unread_processes: unread }: Pick<Usage, 'unread_processes'>): string | null {
  if (unread.length === 0) return null;
  return `The system gave no answer in time about the open files of ${nameFirst(unread)}, as happens with a dead network mount. A terminal that looks leaked may be in use there, so until it answers Honk acts only on a process that you choose.`;
}

export function nameFirst([first, ...others]: Usage['unread_processes']): string {
  const rest = others.length > 0 ? ` and ${plural(others.length, 'more process')}` : '';
  return `${first?.name} (PID ${first?.pid})${rest}`;
}
