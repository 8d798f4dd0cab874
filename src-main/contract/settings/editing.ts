import * as z from 'zod';
import { describeInvisible, STRAY } from './invisible.ts';
import { settingsSchema, type Settings } from './settings.ts';

export const settingsPageSchema = z.object({
  /** With the webhook's URL masked, which need not leave it a URL. */
  settings: settingsSchema.extend({
    integrations: settingsSchema.shape.integrations.unwrap().extend({ webhook_url: z.string() }),
  }),
  /** Tells one webhook URL from another that is masked alike. */
  webhook_stamp: z.string(),
  problem: z.string().nullable(),
  /** With a problem, the settings are those from before it, and not the defaults. */
  is_last_good: z.boolean(),
  file: z.string(),
});
export type SettingsPage = z.infer<typeof settingsPageSchema>;

/** It is checked against its key once it is merged into the file. */
export const valueSchema = z.union([z.number(), z.string(), z.boolean(), z.array(z.string())]);
export type Value = z.infer<typeof valueSchema>;

export const editSchema = z.object({
  table: settingsSchema.keyof(),
  key: z.string(),
  /** What the person saw when they began to change it. */
  from: valueSchema,
  /** The `webhook_stamp` that went with it. */
  stamp: z.string().optional(),
  to: valueSchema,
});
export type Edit = z.infer<typeof editSchema>;

export const conflictSchema = editSchema.extend({ inFile: valueSchema });
/** An edit to a value that has meanwhile been changed to something else in the file. */
export type Conflict = z.infer<typeof conflictSchema>;

export const protectedSchema = z.object({
  entry: z.string(),
  process_count: z.int(),
  names: z.array(z.string()),
});
/** The running processes that one entry of `safety.protect` matches. */
export type Protected = z.infer<typeof protectedSchema>;

export function valueAt(settings: Settings, { table, key }: Pick<Edit, 'table' | 'key'>): Value | undefined {
  const values: Record<string, Value> = settings[table];
  return Object.hasOwn(values, key) ? values[key] : undefined;
}

export const MASK = '••••';

/** Keeps the host, by which a person knows their webhook. A secret may be in any other part. */
export function maskUrl(text: string): string {
  if (!URL.canParse(text)) return text === '' ? '' : MASK;
  const { protocol, username, password, host, pathname, search, hash } = new URL(text);
  const credentials = username || password ? `${MASK}@` : '';
  const rest = `${pathname}${search}${hash}` === '/' ? '' : `/${MASK}`;
  return `${protocol}//${credentials}${host}${rest}`;
}

/** The settings as the dashboard gets them. It may replace the webhook's URL, but never reads it. */
export function withSecretMasked(settings: Settings): Settings {
  const { integrations } = settings;
  return { ...settings, integrations: { ...integrations, webhook_url: maskUrl(integrations.webhook_url) } };
}

/**
 * What is wrong with an edit, in words that follow the name of its setting, or null. `alerts` is as
 * it would be after all the edits. This is stricter than loading, where an old file must keep working.
 */
export function objectionTo({ table, key, from, to }: Edit, alerts: Settings['alerts']): string | null {
  if (to === from) return null;
  if (typeof to === 'string' && to.includes(MASK)) return 'must be given whole, without the masked part';
  const [stray] = STRAY.exec(String(to)) ?? [];
  if (stray && !String(from).includes(stray)) return `has ${describeInvisible(stray)}, so type it afresh`;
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
