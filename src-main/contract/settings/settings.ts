import * as z from 'zod';

export function wholeNumber(min: number, max: number): z.ZodInt {
  const error = `a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

export function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, { error: `a table with the keys ${Object.keys(shape).join(', ')}` });
}

const flag = z.boolean({ error: 'true or false' });
const globs = z
  .array(z.string({ error: 'a quoted pattern' }).trim().min(1, { error: 'a pattern that is not empty' }), {
    error: 'a list of patterns, such as ["postgres", "my-*"]',
  })
  .default([]);

const WEBHOOK = 'an http or https URL, or "" for none';
const isWebhook = (text: string): boolean => text === '' || (/^https?:/.test(text) && URL.canParse(text));

export const settingsSchema = table({
  pty: table({
    threshold: wholeNumber(1, 100_000).default(4),
    idle_after_secs: wholeNumber(1, 31_536_000).default(600),
    scan_interval_secs: wholeNumber(1, 86_400).default(30),
    auto_kill_threshold: wholeNumber(0, 100_000).default(0),
  }).prefault({}),
  safety: table({ allow_root: flag.default(false), protect: globs }).prefault({}),
  programs: table({ agents: globs, hosts: globs }).prefault({}),
  hung: table({ ignore: globs }).prefault({}),
  alerts: table({
    pool_warning_percent: wholeNumber(1, 100).default(70),
    pool_critical_percent: wholeNumber(1, 100).default(90),
    forecast_minutes: wholeNumber(0, 10_080).default(60),
    notifications: flag.default(true),
  }).prefault({}),
  integrations: table({
    webhook_url: z.string({ error: WEBHOOK }).refine(isWebhook, { error: WEBHOOK }).default(''),
    metrics_port: wholeNumber(0, 65_535).default(0),
  }).prefault({}),
});
export type Settings = z.infer<typeof settingsSchema>;

export interface LoadedSettings {
  /** The defaults while the file is broken. */
  settings: Settings;
  /** What is wrong with the file. While this is set, nothing may be ended. */
  problem: string | null;
}
