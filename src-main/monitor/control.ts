import { rmSync, writeFileSync } from 'node:fs';
import type { Snapshot } from '../contract/monitor/snapshot.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { stateFile } from '../settings/paths.ts';
import { callRpc } from '../system/rpc-client.ts';
import { checkSocketPath, isNobodyListening } from '../system/socket-claim.ts';

/**
 * The app and the daemon each hold a control socket for as long as they live. Each claims its own
 * before it looks for the other's, so however their starts interleave, they never both watch.
 */
export type Role = 'app' | 'daemon';

export interface RoleStatus {
  pid: number;
  scan_interval: number;
  auto_kill_threshold: number;
  /** From the monitor itself, since a full disk keeps them out of the cache. */
  warnings: string[];
}

export function ownStatus({ pty }: Settings, snapshot: Snapshot | undefined): RoleStatus {
  const warnings = snapshot ? troublesOf(snapshot) : [];
  return {
    pid: process.pid,
    scan_interval: pty.scan_interval_secs,
    auto_kill_threshold: pty.auto_kill_threshold,
    warnings,
  };
}

export function troublesOf({ error, usage }: Snapshot): string[] {
  return [...(error ? [`The scan failed: ${error}`] : []), ...(usage?.warnings ?? [])];
}

export function controlSocket(role: Role): string {
  return checkSocketPath(stateFile(`${role}Socket`), 'HONK_STATE_DIR');
}

/** Null when that role is not running. */
export async function ask<Result = true>(
  role: Role,
  method: 'status' | 'rescan' | 'open' | 'standBy' | 'stop',
): Promise<Result | null> {
  try {
    return await callRpc<Result>(controlSocket(role), method, null, method === 'status' ? 5000 : 15_000);
  } catch (error) {
    if (isNobodyListening(error) || (error as NodeJS.ErrnoException).code === 'ECONNRESET') return null;
    throw error;
  }
}

export async function findMonitors(): Promise<Record<Role, RoleStatus | null> & { inCharge: Role | null }> {
  const [app, daemon] = await Promise.all([
    ask<RoleStatus>('app', 'status'),
    ask<RoleStatus>('daemon', 'status'),
  ]);
  return { app, daemon, inCharge: app ? 'app' : daemon && 'daemon' };
}

/** For people and scripts only. Honk never reads it, so a stale one cannot get a stranger signalled. */
export function setPidFile(pid: number | null): void {
  try {
    if (pid === null) rmSync(stateFile('pid'), { force: true });
    else writeFileSync(stateFile('pid'), `${pid}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not stop the watching.
  }
}
