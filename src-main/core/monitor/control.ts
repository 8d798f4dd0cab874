import { existsSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { allWarnings, type Snapshot } from '../../contract/monitor/snapshot.ts';
import { hasCode } from '../../system/files.ts';
import { isEarlierVersion } from '../../system/installation.ts';
import { ifPossible } from '../../system/log.ts';
import { stateFile } from '../../system/paths.ts';
import { callRpc } from '../../system/rpc-client.ts';
import { checkSocketPath, isNobodyListening } from '../../system/sockets.ts';
import { PRIVATE_FILE, writeWhole } from '../../system/whole-file.ts';

/** A status is read from memory. */
const STATUS_LIMIT_MS = 5000;
/** The other methods wait for a scan, or for a remedy that is under way. */
const WORK_LIMIT_MS = 15_000;
/** A monitor needs about a fifth of this to make its socket again; the rest is for a busy machine. */
const COMEBACK_MS = 1000;
/** The last version whose monitor did not say which it was. */
const UNSTATED_VERSION = '0.1.0';

/**
 * The app and the daemon each hold a control socket for as long as they live. Each claims its own
 * before it looks for the other's, so however their starts interleave, they never both watch.
 */
export type Role = 'app' | 'daemon';

export const ROLE_NAMES: Record<Role, string> = { app: 'app', daemon: 'background monitor' };

export const roleStatusSchema = z.object({
  pid: z.int(),
  version: z.string().optional(),
  /** What a daemon was started with. The app has none. */
  flags: z.object({ scan_interval_secs: z.int(), auto_kill_threshold: z.int() }).partial().optional(),
  scan_interval: z.int(),
  auto_kill_threshold: z.int(),
  /** The settings file is broken, so no remedy is applied until it is fixed. */
  is_suspended: z.boolean().optional(),
  /** Honk's files have been replaced or removed since it started. */
  outdated: z.boolean(),
  /** When each snooze ends, by its key. */
  snoozed: z.record(z.string(), z.number()),
  /** From the monitor itself, since a full disk keeps them out of the cache. */
  warnings: z.array(z.string()),
});
export type RoleStatus = z.infer<typeof roleStatusSchema>;

export function troublesOf(snapshot: Snapshot): string[] {
  const { error } = snapshot;
  return [...(error ? [`The scan failed: ${error}`] : []), ...allWarnings(snapshot)];
}

export function controlSocket(role: Role): string {
  return checkSocketPath(stateFile(`${role}Socket`), 'HONK_STATE_DIR');
}

/** Null when that role is not running. */
export async function ask<Result = true>(
  role: Role,
  method: 'status' | 'rescan' | 'open' | 'standBy' | 'stop' | 'snooze',
  params: unknown = null,
): Promise<Result | null> {
  const limitMs = method === 'status' ? STATUS_LIMIT_MS : WORK_LIMIT_MS;
  try {
    return await callRpc<Result>(controlSocket(role), method, params, limitMs);
  } catch (error) {
    if (isNobodyListening(error) || hasCode(error, 'ECONNRESET')) return null;
    throw error;
  }
}

export async function findMonitors(): Promise<Record<Role, RoleStatus | null> & { inCharge: Role | null }> {
  const [app, daemon] = await Promise.all([statusOf('app'), statusOf('daemon')]);
  return { app, daemon, inCharge: app ? 'app' : daemon && 'daemon' };
}

/** A new Honk may be installed in another folder, so that a monitor's own files tell it nothing. */
async function statusOf(role: Role): Promise<RoleStatus | null> {
  const status = await ask<RoleStatus>(role, 'status');
  if (!status) return null;
  const version = status.version ?? UNSTATED_VERSION;
  return { ...status, version, outdated: status.outdated || isEarlierVersion(version) };
}

/** Every monitor leaves a cache, so without one the state folder is new, or was deleted a moment ago. */
export async function letMonitorsComeBack(): Promise<void> {
  if (!existsSync(stateFile('cache'))) await delay(COMEBACK_MS);
}

/** For people and scripts only. Honk never reads it, so a stale one cannot get a stranger signalled. */
export function setPidFile(pid: number | null): void {
  // A full disk must not stop the watching.
  ifPossible('update the PID file', () => {
    if (pid === null) rmSync(stateFile('pid'), { force: true });
    else writeWhole(stateFile('pid'), `${pid}\n`, { mode: PRIVATE_FILE });
  });
}
