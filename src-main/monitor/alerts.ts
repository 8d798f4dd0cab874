import type { Ending } from '../contract/ending.ts';
import { findingKey, groupFindings } from '../contract/finding-groups.ts';
import type { Forecast } from '../contract/history.ts';
import type { Settings } from '../contract/settings.ts';
import type { Alert, Health } from '../contract/snapshot.ts';
import type { Usage } from '../contract/usage.ts';
import {
  describeEnding,
  describeForecast,
  describeGroup,
  describeGrowth,
  describePool,
  headline,
  poolPercent,
} from '../contract/wording.ts';
import { howToRaiseLimit } from '../pty/advice.ts';

/** How far the pool must fall before its episode is over, so that hovering at a limit alerts once. */
const REARM_POINTS = 5;

export interface Condition extends Alert {
  /** False when it is too mild to start an episode, but not mild enough to end one. */
  triggers: boolean;
}

/** Turns conditions that hold scan after scan into one alert per episode. */
export class Episodes {
  #open = new Set<string>();

  /** Returns the alerts of the episodes that begin now. */
  update(conditions: Condition[]): Alert[] {
    const begun = conditions.filter(({ key, triggers }) => triggers && !this.#open.has(key));
    this.#open = new Set(
      conditions.filter(({ key, triggers }) => triggers || this.#open.has(key)).map(({ key }) => key),
    );
    // A pool that jumps past both limits needs only the louder alert.
    const hasCritical = begun.some(({ key }) => key === 'pool:critical');
    return begun
      .filter(({ key }) => !(hasCritical && key === 'pool:warning'))
      .map(({ triggers: _triggers, ...alert }) => alert);
  }
}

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
  return [...pool, ...findings, ...forecastConditions(usage, forecast, limits.forecast_minutes * 60)];
}

/** A trend can flicker, so its episode lasts for as long as there is a trend or a finding behind it. */
function forecastConditions(usage: Usage, forecast: Forecast | null, horizonSecs: number): Condition[] {
  const base = { key: 'forecast', level: 'warning' } as const;
  if (!forecast)
    return usage.suspected_leaks.length > 0 ? [{ ...base, title: '', body: '', triggers: false }] : [];
  const title = `The terminal pool ${describeForecast(forecast)}`;
  const body = `${describeGrowth(forecast)}. ${describePool(usage.pool)}.`;
  return [{ ...base, title, body, triggers: forecast.seconds_left < horizonSecs }];
}

export function autoKillAlert(ending: Ending): Alert {
  const [first] = ending.killed;
  const others = ending.killed.length > 1 ? `, as did ${ending.killed.length - 1} more` : '';
  return {
    key: `auto-kill:${first?.pid}`,
    level: 'warning',
    title: `Auto-kill: ${describeEnding(ending)}`,
    body: `${first?.name} (PID ${first?.pid}) got ${first?.signal}${others}, because it ${first?.reason}.`,
  };
}

export function healthOf(usage: Usage, limits: Settings['alerts']): Health {
  const percent = poolPercent(usage.pool);
  if (percent > limits.pool_critical_percent) return 'critical';
  return percent > limits.pool_warning_percent || usage.suspected_leaks.length > 0 ? 'attention' : 'ok';
}
