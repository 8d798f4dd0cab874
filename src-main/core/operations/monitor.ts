import * as z from 'zod';
import { VERSION } from '../../system/installation.ts';
import { roleStatusSchema, troublesOf } from '../monitor/control.ts';
import { operation } from './operation.ts';

/** Room for a finding's key, which holds a program's name of up to 1,000 characters. */
const MAX_KEY_LENGTH = 2000;

/** JSON-RPC clients spell "no parameters" in several ways. */
const ignored = z.unknown().optional();

export const status = operation({
  surfaces: ['socket'],
  request: ignored,
  response: roleStatusSchema,
  async run(_request, { flags, settings, fateOfCode, monitor }) {
    const { pty } = settings();
    return {
      pid: process.pid,
      version: VERSION,
      flags,
      scan_interval: pty.scan_interval_secs,
      auto_kill_threshold: pty.auto_kill_threshold,
      is_suspended: Boolean(monitor?.snapshot.settings_problem),
      outdated: fateOfCode() !== 'unchanged',
      snoozed: monitor?.snapshot.snoozed ?? {},
      warnings: monitor ? troublesOf(monitor.snapshot) : [],
    };
  },
});

/** Answers once a scan that began after the request is over. */
export const rescan = operation({
  surfaces: ['dashboard', 'socket'],
  request: ignored,
  response: z.literal(true),
  async run(_request, { monitor }) {
    await monitor?.rescan();
    return true as const;
  },
});

const snoozeKey = z.string().max(MAX_KEY_LENGTH);

export const snooze = operation({
  surfaces: ['dashboard', 'socket'],
  /** `also` is for a caller whose own scan is newer than the monitor's. */
  request: z.strictObject({
    key: snoozeKey,
    also: z.array(snoozeKey).default([]),
    snoozed: z.boolean(),
    /** For the app, which hands what reaches its socket on to its monitor. */
    actor: z.enum(['app', 'cli']).optional(),
  }),
  response: z.object({ warning: z.string().nullable() }),
  async run({ key, also, snoozed, actor }, context) {
    const { monitor } = context;
    if (!monitor) throw new Error('the background monitor has just made way for the app. Try again');
    const asker = actor ?? ('route' in context ? 'app' : 'cli');
    return { warning: await monitor.snooze([key, ...also], snoozed, asker) };
  },
});
