import type { Edit } from './editing.ts';
import { settingsSchema, type Settings } from './settings.ts';
import { MASK } from './webhook-mask.ts';

/**
 * What is wrong with an edit, in words that follow the name of its setting, or null. `alerts` is as
 * it would be after all the edits. This is stricter than loading, where an old file must keep working.
 */
export function objectionTo({ table, key, from, to }: Edit, alerts: Settings['alerts']): string | null {
  if (to === from) return null;
  if (typeof to === 'string' && to.includes(MASK)) return 'must be given whole, without the masked part';
  const [issue] = settingsSchema.safeParse({ [table]: { [key]: to } }).error?.issues ?? [];
  if (issue) return `must be ${issue.message}`;

  const { pool_warning_percent: warning, pool_critical_percent: critical } = alerts;
  const areInverted = warning > critical;
  if (areInverted && key === 'pool_warning_percent') {
    return `must not be above the critical level, ${critical}`;
  }
  if (areInverted && key === 'pool_critical_percent') {
    return `must not be below the warning level, ${warning}`;
  }
  return null;
}
