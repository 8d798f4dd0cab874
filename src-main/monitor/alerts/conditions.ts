import { findingKey, groupFindings } from '../../contract/leaks/finding-groups.ts';
import type { Usage } from '../../contract/leaks/usage.ts';
import { describeGroup, describePool, poolPercent } from '../../contract/leaks/wording.ts';
import type { Forecast } from '../../contract/monitor/history.ts';
import type { Alert, Health } from '../../contract/monitor/snapshot.ts';
import { describeForecast, describeGrowth, headline } from '../../contract/monitor/wording.ts';
import type { Result } from '../../contract/remedies/result.ts';
import { describeResult } from '../../contract/remedies/wording.ts';
import type { Settings } from '../../contract/settings/settings.ts';
import { MINUTE_SECS } from '../../contract/units.ts';
import { howToRaiseLimit } from '../../leaks/advice.ts';
import type { Condition } from './episodes.ts';

/** How far the pool must fall before its episode is over, so that hovering at a limit alerts once. */
const REARM_POINTS = 5;

export function conditionsOf(
  usage: Usage,
  forecast: Forecast | null,
  limits: Settings['alerts'],
): Condition[] {
  const percent = poolPercent(usage.pool);
  const cause =
    usage.suspected_leaks.length > 0
      ? `${headline(usage)}.`
      : `No leak explains it, so close some tabs. ${howToRaiseLimit(usage.pool)}.`;
  const levels = [
    ['warning', limits.pool_warning_percent, 'The terminal pool is filling up'],
    ['critical', limits.pool_critical_percent, 'The terminal pool is almost empty'],
  ] as const;
  const pool = levels
    .filter(([, limit]) => percent > limit - REARM_POINTS)
    .map(([level, limit, title]) => ({
      key: `pool:${level}`,
      level,
      title,
      body: `${describePool(usage.pool)}. ${cause}`,
      triggers: percent > limit,
    }));

  const findings = groupFindings(usage.suspected_leaks).map((group) => ({
    key: findingKey(group.lead),
    level: 'warning' as const,
    title: describeGroup(group),
    body: `${describePool(usage.pool)}. ${group.lead.advice}`,
    triggers: group.ptyCount > usage.threshold,
  }));
  return [
    ...pool,
    ...findings,
    ...forecastConditions(usage, forecast, limits.forecast_minutes * MINUTE_SECS),
  ];
}

/** A trend can flicker, so its episode lasts for as long as there is a trend or a finding behind it. */
function forecastConditions(usage: Usage, forecast: Forecast | null, horizonSecs: number): Condition[] {
  const base = { key: 'forecast', level: 'warning' } as const;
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
    body: `${first?.name} (PID ${first?.pid}) got ${first?.signal}${others}, because it ${first?.reason}.`,
  };
}

export function healthOf(usage: Usage, limits: Settings['alerts']): Health {
  const percent = poolPercent(usage.pool);
  if (percent > limits.pool_critical_percent) return 'critical';
  return percent > limits.pool_warning_percent || usage.suspected_leaks.length > 0 ? 'attention' : 'ok';
}
