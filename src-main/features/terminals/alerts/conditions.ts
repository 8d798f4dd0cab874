import type { Settings } from '../../../contract/settings/settings.ts';
import { findingKey, groupFindings } from '../../../contract/terminals/finding-groups.ts';
import { worstGroup } from '../../../contract/terminals/headline.ts';
import type { Forecast } from '../../../contract/terminals/history.ts';
import { poolPercent, usablePool } from '../../../contract/terminals/pool.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { MINUTE_SECS, PERCENT } from '../../../contract/units.ts';
import type { TerminalCondition } from './events.ts';

/** How far the pool must fall before its episode is over, so that hovering at a limit alerts once. */
const REARM_POINTS = 5;
const POOL_KEYS = { warning: 'pool:warning', critical: 'pool:critical', full: 'pool:full' };
/** The alerts that are about the whole pool. A click on one leads to the largest leak. */
export const KEYS_OF_POOL = [...Object.values(POOL_KEYS), 'forecast'];

export type PoolCount = Pick<Usage, 'pool' | 'pool_withheld'>;
/** The keys of the findings that auto-release is seeing to, and of those on which it has failed. */
type AutoReleased = Record<'handled' | 'failed', Set<string>>;

export function conditionsOf(
  usage: Usage,
  forecast: Forecast | null,
  limits: Settings['alerts'],
  autoReleased: AutoReleased = { handled: new Set(), failed: new Set() },
): TerminalCondition[] {
  return [
    ...poolConditions(usage, usage, limits),
    ...forecastConditions(usage, forecast, limits.forecast_minutes * MINUTE_SECS),
    ...leakConditions(usage, autoReleased),
    ...unusualConditions(usage),
  ];
}

/** For when a scan has failed. The pool can still run dry, and of the other episodes nothing is known. */
export function conditionsOfCount(
  count: PoolCount,
  limits: Settings['alerts'],
  openKeys: string[],
): TerminalCondition[] {
  const others = openKeys.filter((key) => !Object.values(POOL_KEYS).includes(key));
  return [...poolConditions(count, null, limits), ...others.map((key) => ({ key, event: null }))];
}

function poolConditions(
  count: PoolCount,
  usage: Usage | null,
  limits: Settings['alerts'],
): TerminalCondition[] {
  const used = poolPercent(usablePool(count));
  const { pool_warning_percent: warning, pool_critical_percent: critical } = limits;
  const levels = [
    { level: 'warning', percent: warning, isReached: used > warning },
    { level: 'critical', percent: critical, isReached: used > critical },
    { level: 'full', percent: PERCENT, isReached: used >= PERCENT },
  ] as const;
  return levels
    .filter(({ percent }) => used > percent - REARM_POINTS)
    .map(({ level, percent, isReached }) => ({
      key: POOL_KEYS[level],
      series: 'pool',
      cause: causeOfShortage(usage),
      event: isReached ? { kind: 'pool', facts: { level, percent, pool: count.pool, usage } } : null,
    }));
}

/** The largest leak, which an alert about the pool names too. */
function causeOfShortage(usage: Usage | null): string {
  const worst = usage && worstGroup(usage);
  return worst ? findingKey(worst.lead) : 'pool';
}

function leakConditions(usage: Usage, { handled, failed }: AutoReleased): TerminalCondition[] {
  return groupFindings(usage.suspected_leaks).map((group) => {
    const key = findingKey(group.lead);
    const facts = { group, pool: usage.pool, hasAutoReleaseFailed: failed.has(key) };
    const isNews = group.ptyCount > usage.threshold;
    // That Honk has failed is news, whatever was said of the leak before.
    const cause = failed.has(key) ? undefined : key;
    return { key, cause, event: isNews ? { kind: 'leak', facts } : null, isHandled: handled.has(key) };
  });
}

/** A trend can flicker, so its episode lasts for as long as there is a trend or a finding behind it. */
function forecastConditions(
  usage: Usage,
  forecast: Forecast | null,
  horizonSecs: number,
): TerminalCondition[] {
  if (!forecast && usage.suspected_leaks.length === 0) return [];
  const isNear = forecast !== null && forecast.seconds_left < horizonSecs;
  const event = isNear ? ({ kind: 'forecast', facts: { forecast, usage } } as const) : null;
  return [{ key: 'forecast', cause: causeOfShortage(usage), event }];
}

/** The ratio alone would fire for a program that goes from one terminal to three. */
const UNUSUAL = { times: 2, more: 20 };
/** The episode lasts until half of that excess is gone, so that hovering at the limit alerts once. */
const STILL_HIGH = { times: 1.5, more: 10 };

/** Programs that own far more than they usually do. It is advice: no remedy looks at it. */
export function unusualConditions({ programs, suspected_leaks: findings }: Usage): TerminalCondition[] {
  return programs.flatMap(({ name, pty_count: count, usual_peak: usual }) => {
    if (usual === undefined) return [];
    const exceeds = ({ times, more }: typeof UNUSUAL): boolean =>
      count > times * usual && count >= usual + more;
    if (!exceeds(STILL_HIGH)) return [];
    // A finding has an alert of its own, which says more.
    const hasFinding = findings.some((finding) => finding.name === name);
    const isNews = exceeds(UNUSUAL) && !hasFinding;
    return {
      key: `unusual:${name}`,
      event: isNews ? { kind: 'unusual', facts: { name, count, usual } } : null,
    };
  });
}
