import * as z from 'zod';
import { settingsSchema, type Settings } from './settings.ts';

export const settingsPageSchema = z.object({
  /** With the webhook's URL masked, which need not leave it a URL. */
  settings: settingsSchema.extend({
    integrations: z.object({ webhook_url: z.string(), metrics_port: z.int() }),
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
