import type { Pool } from '../processes/process.ts';
import type { Settings } from '../settings/settings.ts';
import { plural } from '../text/quantities.ts';
import { PERCENT } from '../units.ts';
import type { PoolLevel, StateCounts, Usage } from './usage.ts';

export const POOL_STATES: Record<Exclude<PoolLevel, 'ok'>, string> = {
  warning: 'The terminal pool is filling up',
  critical: 'The terminal pool is almost full',
  full: 'The terminal pool is full',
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
  return `${pool.used} of ${plural(pool.max, 'terminal')} in use`;
}

/** Why a container's pool is full well below its limit. Null for any other, where at most one is withheld. */
export function describeReserve(usage: Pick<Usage, 'pool' | 'pool_withheld'>): string | null {
  if (usage.pool_withheld <= 1) return null;
  return `full at ${usablePool(usage).max} here, since Linux keeps kernel.pty.reserve back from containers`;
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

/** The states as a person is shown them: what a release had to leave stands apart from what has leaked. */
export function withKeptApart(states: StateCounts, kept: number): StateCounts & { kept?: number } {
  return kept > 0 ? { ...states, leaked: states.leaked - kept, kept } : states;
}

export function leakedPtys({ states, kept_ptys: kept }: Pick<Usage, 'states' | 'kept_ptys'>): number {
  return states.leaked - kept;
}
