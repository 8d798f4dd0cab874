import type { Forecast } from '../../../contract/monitor/history.ts';
import type { Alert, Health } from '../../../contract/monitor/snapshot.ts';
import { describeForecast, describeGrowth, worstGroup } from '../../../contract/monitor/wording.ts';
import { gentlestOffer } from '../../../contract/remedies/requests.ts';
import { describeResult } from '../../../contract/remedies/result-wording.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import { describeUnread } from '../../../contract/terminals/blind-spots.ts';
import { findingKey, groupFindings, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import {
  describePool,
  POOL_STATES,
  poolLevel,
  poolPercent,
  usablePool,
} from '../../../contract/terminals/pool.ts';
import type { FindingReport, Usage } from '../../../contract/terminals/usage.ts';
import { describeGroup, describePlace } from '../../../contract/terminals/wording.ts';
import { MINUTE_SECS, PERCENT } from '../../../contract/units.ts';
import type { Condition } from '../../../core/monitor/alerts/episodes.ts';
import { unusualConditions } from './unusual.ts';

/** How far the pool must fall before its episode is over, so that hovering at a limit alerts once. */
const REARM_POINTS = 5;

export type PoolCount = Pick<Usage, 'pool' | 'pool_withheld'>;

export function conditionsOf(
  usage: Usage,
  forecast: Forecast | null,
  limits: Settings['alerts'],
  /** The keys of the findings on which auto-release has failed. */
  triedInVain = new Set<string>(),
): Condition[] {
  return [
    ...poolConditions(usage, causeOfPressure(usage), limits),
    ...findingConditions(usage, triedInVain),
    ...unusualConditions(usage),
    ...forecastConditions(usage, forecast, limits.forecast_minutes * MINUTE_SECS),
  ];
}

/** For when a scan has failed, and only the kernel's count is known. */
export function conditionsOfCount(count: PoolCount, limits: Settings['alerts']): Condition[] {
  return poolConditions(count, 'Honk cannot scan just now, so it cannot say who holds them.', limits);
}

function causeOfPressure(usage: Usage): string {
  const worst = worstGroup(usage);
  if (worst) return `${describeGroup(worst)} (${describePlace(worst)}).`;
  return describeUnread(usage) ?? usage.advice ?? '';
}

/** Mildest first. */
function poolConditions(usage: PoolCount, cause: string, limits: Settings['alerts']): Condition[] {
  const percent = poolPercent(usablePool(usage));
  const levels = [
    { name: 'warning', limit: limits.pool_warning_percent, triggers: percent > limits.pool_warning_percent },
    {
      name: 'critical',
      limit: limits.pool_critical_percent,
      triggers: percent > limits.pool_critical_percent,
    },
    { name: 'full', limit: PERCENT, triggers: percent >= PERCENT },
  ] as const;
  return levels
    .filter(({ limit }) => percent > limit - REARM_POINTS)
    .map(({ name, limit, triggers }) => ({
      key: `pool:${name}`,
      level: name === 'warning' ? 'warning' : 'critical',
      title: POOL_STATES[name],
      body: `${describePool(usage.pool)}. ${cause}`,
      ending:
        name === 'full' ? 'The terminal pool is no longer full' : `The terminal pool is back below ${limit}%`,
      triggers,
    }));
}

function findingConditions(usage: Usage, triedInVain: Set<string>): Condition[] {
  return groupFindings(usage.suspected_leaks).map((group) => ({
    key: findingKey(group.lead),
    level: 'warning',
    title: describeGroup(group),
    body: `In ${describePlace(group)}. ${describePool(usage.pool)}. ${whatToDo(group.lead, triedInVain)}`,
    ending: `${describeHolders(group)} no longer a suspected leak`,
    command: commandFor(group),
    triggers: group.ptyCount > usage.threshold,
  }));
}

function describeHolders({ lead, members }: FindingGroup): string {
  return members.length > 1 ? `The ${lead.name} processes are` : `${describeSubject(lead)} is`;
}

/** Never one that ends anything. */
function commandFor({ lead, members }: FindingGroup): string {
  const isSimple = members.length === 1 && gentlestOffer(lead)?.kind === 'release';
  return isSimple ? `honk watchdog pty release --pid ${lead.pid}` : 'honk watchdog pty show';
}

function whatToDo(finding: FindingReport, triedInVain: Set<string>): string {
  if (triedInVain.has(findingKey(finding))) return 'Auto-release has tried, and freed nothing.';
  const canBeReleased = gentlestOffer(finding)?.kind === 'release';
  return canBeReleased ? 'Honk can take them back while it keeps running.' : finding.advice;
}

/** A trend can flicker, so its episode lasts for as long as there is a trend or a finding behind it. */
function forecastConditions(usage: Usage, forecast: Forecast | null, horizonSecs: number): Condition[] {
  const base = {
    key: 'forecast',
    level: 'warning',
    ending: 'The terminal pool is no longer on course to run out',
  } as const;
  if (!forecast) {
    return usage.suspected_leaks.length > 0 ? [{ ...base, title: '', body: '', triggers: false }] : [];
  }
  const title = `The terminal pool ${describeForecast(forecast)}`;
  const body = `${describeGrowth(forecast)}. ${describePool(usage.pool)}.`;
  return [{ ...base, title, body, triggers: forecast.seconds_left < horizonSecs }];
}

export function autoKillAlert(result: Result): Alert {
  const [first, ...rest] = result.attempts;
  const others = rest.length > 0 ? `, as did ${rest.length} more` : '';
  return {
    key: `auto-kill:${first?.pid}`,
    level: 'warning',
    title: `Auto-kill: ${describeResult(result)}`,
    body: `${first?.name} (PID ${first?.pid}; ${first?.place}) got ${first?.signal}${others}, because it ${first?.reason}.`,
  };
}

export function healthOf(usage: Usage, limits: Settings['alerts']): Health {
  const level = poolLevel(usablePool(usage), limits);
  if (level === 'critical' || level === 'full') return 'critical';
  const hasWorry = usage.suspected_leaks.length > 0 || usage.unread_processes.length > 0;
  return level === 'warning' || hasWorry ? 'attention' : 'ok';
}
