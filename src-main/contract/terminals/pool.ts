import type { Pool } from '../processes/process.ts';
import type { Settings } from '../settings/settings.ts';
import { plural } from '../text/quantities.ts';
import { PERCENT } from '../units.ts';
import type { PoolLevel, Usage } from './usage.ts';

export const POOL_STATES: Record<Exclude<PoolLevel, 'ok'>, string> = {
  warning: 'Terminals are running low',
  critical: 'Terminals have almost run out',
  full: 'No new terminal can open',
};

/** The pool with the limit that can really be reached, which is what levels and forecasts are measured against. */
export function usablePool({ pool, pool_withheld: withheld }: Pick<Usage, 'pool' | 'pool_withheld'>): Pool {
  return { used: pool.used, max: Math.max(0, pool.max - withheld) };
}

export function poolPercent({ used, max }: Pool): number {
  return max === 0 ? PERCENT : (used / max) * PERCENT;
}

export function poolLevel(pool: Pool, limits: Settings['alerts']): PoolLevel {
  const percent = poolPercent(pool);
  if (percent >= PERCENT) return 'full';
  if (percent > limits.pool_critical_percent) return 'critical';
  return percent > limits.pool_warning_percent ? 'warning' : 'ok';
}

export function describePool(pool: Pool): string {
  return `${pool.used} of ${plural(pool.max, 'terminal')} taken`;
}

/** The one place that says what a terminal is, for someone who has never had to count them. */
export function explainTerminals({ max }: Pool): string {
  return `This computer can have ${plural(max, 'terminal')} (PTYs) open at once. Every terminal tab takes one, and agents take them to run commands. When none is left, no new tab or shell can start.`;
}

/** Why a container's pool is full well below its limit. Null for any other, where at most one is withheld. */
export function describeReserve(usage: Pick<Usage, 'pool' | 'pool_withheld'>): string | null {
  if (usage.pool_withheld <= 1) return null;
  return `only ${usablePool(usage).max} can be used here, since Linux keeps the rest (kernel.pty.reserve) from containers`;
}

/** PTYs in use whose holders Honk cannot see, and so cannot vouch for. */
export function hiddenPtys(usage: Pick<Usage, 'unattributed_ptys' | 'unseen_ptys'>): number {
  return usage.unattributed_ptys + usage.unseen_ptys;
}

/** Whether "No leaks found" is true of the whole machine. */
export function isAllClear(usage: Usage): boolean {
  const seesAll = hiddenPtys(usage) === 0 && usage.unread_processes.length === 0;
  return usage.suspected_leaks.length === 0 && usage.pool_level === 'ok' && seesAll;
}

export function leakedPtys({ states, kept_ptys: kept }: Pick<Usage, 'states' | 'kept_ptys'>): number {
  return states.leaked - kept;
}
