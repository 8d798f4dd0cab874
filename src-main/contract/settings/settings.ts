import * as z from 'zod';
import { DAY_SECS, MAX_PORT, PERCENT } from '../units.ts';
import { parseStatsdAddress } from './statsd-address.ts';

/** People put quotes around a number or a switch too, which can mean only one thing. */
function unquoted(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim().toLowerCase();
  if (text === 'true' || text === 'false') return text === 'true';
  return /^[+-]?\d+$/.test(text) ? Number(text) : value;
}

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `a whole number from ${min} to ${max}`;
  return z.preprocess(unquoted, z.int({ error }).min(min, { error }).max(max, { error }));
}

export const flag = z.preprocess(unquoted, z.boolean({ error: 'true or false' }));

export function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, { error: `a table with the keys ${Object.keys(shape).join(', ')}` });
}

const globs = z
  .array(z.string({ error: 'a quoted pattern' }).trim().min(1, { error: 'a pattern that is not empty' }), {
    error: 'a list of patterns, such as ["postgres", "my-*"]',
  })
  .default([]);

const WEBHOOK = 'an http or https URL, or empty for none';
const isWebhook = (text: string): boolean => text === '' || (/^https?:/i.test(text) && URL.canParse(text));

export const WEBHOOK_FORMATS = ['auto', 'slack', 'discord', 'ntfy'] as const;
const webhookFormat = z.preprocess(
  (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
  z.enum(WEBHOOK_FORMATS, { error: `one of ${WEBHOOK_FORMATS.join(', ')}` }),
);
export type WebhookFormat = z.infer<typeof webhookFormat>;

const STATSD = 'a host and a port, such as "127.0.0.1:8125", or empty for none';
const isStatsd = (text: string): boolean => text === '' || parseStatsdAddress(text) !== null;

/** These only catch a slip of the keyboard: a count that no pool reaches, a year, a day and a week. */
const MOST = {
  ptys: 100_000,
  idleSecs: 31_536_000,
  intervalSecs: DAY_SECS,
  forecastMinutes: 10_080,
};

export const DEFAULTS = {
  /** A working agent has a few PTYs between commands. */
  threshold: 4,
  /** Longer than a person pauses to read or think. */
  idle_after_secs: 600,
  /** Rare enough to cost nothing. A change in the pool starts a scan sooner. */
  scan_interval_secs: 30,
  /** Of a Mac's 511, these leave about 150 and 50 free. */
  pool_warning_percent: 70,
  pool_critical_percent: 90,
  /** Time to reach a pause in one's work. */
  forecast_minutes: 60,
  /** Time for a tool server to finish what it was doing, and to exit by itself. */
  grace_secs: 30,
};

export const settingsSchema = table({
  pty: table({
    threshold: wholeNumber(1, MOST.ptys).default(DEFAULTS.threshold),
    idle_after_secs: wholeNumber(1, MOST.idleSecs).default(DEFAULTS.idle_after_secs),
    scan_interval_secs: wholeNumber(1, MOST.intervalSecs).default(DEFAULTS.scan_interval_secs),
    auto_kill_threshold: wholeNumber(0, MOST.ptys).default(0),
    auto_release: globs,
  }).prefault({}),
  safety: table({ allow_root: flag.default(false), protect: globs }).prefault({}),
  leftovers: table({
    auto_clean: flag.default(false),
    grace_secs: wholeNumber(1, MOST.intervalSecs).default(DEFAULTS.grace_secs),
    keep: globs,
  }).prefault({}),
  programs: table({ agents: globs, hosts: globs }).prefault({}),
  hung: table({ ignore: globs }).prefault({}),
  alerts: table({
    pool_warning_percent: wholeNumber(1, PERCENT).default(DEFAULTS.pool_warning_percent),
    pool_critical_percent: wholeNumber(1, PERCENT).default(DEFAULTS.pool_critical_percent),
    forecast_minutes: wholeNumber(0, MOST.forecastMinutes).default(DEFAULTS.forecast_minutes),
    notifications: flag.default(true),
  }).prefault({}),
  integrations: table({
    webhook_url: z.string({ error: WEBHOOK }).trim().refine(isWebhook, { error: WEBHOOK }).default(''),
    webhook_format: webhookFormat.default('auto'),
    metrics_port: wholeNumber(0, MAX_PORT).default(0),
    statsd_address: z.string({ error: STATSD }).trim().refine(isStatsd, { error: STATSD }).default(''),
  }).prefault({}),
});
export type Settings = z.infer<typeof settingsSchema>;

export interface LoadedSettings {
  /** While the file is broken, the defaults; or for a monitor the last good ones, if it has any. */
  settings: Settings;
  /** What is wrong with the file. While this is set, nothing may be ended. */
  problem: string | null;
  isLastGood?: boolean;
}

/** A comma inside braces belongs to a glob, as in `{a,b}`. */
const SEPARATOR = /[,;，；、](?![^{]*\})/;

/** What one entry of a list may mean, since people type `codex, claude` on one line, and with quotes. */
export function readingsOf(entry: string): string[] {
  const parts = entry.split(SEPARATOR).map((part) => part.trim().replace(/^["'“‘](.*)["'”’]$/, '$1'));
  return [...new Set([entry, ...parts])].filter(Boolean);
}

/** Null unless auto-kill is set lower than it can act. */
export function autoKillCaveat(
  pty: Pick<Settings['pty'], 'threshold' | 'auto_kill_threshold'>,
): string | null {
  const { threshold, auto_kill_threshold: autoKill } = pty;
  if (autoKill === 0 || autoKill >= threshold) return null;
  return `Honk ends only suspected leaks, so for an agent ${autoKill} behaves as ${threshold}, the leak threshold.`;
}
