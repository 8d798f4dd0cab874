import { ensureHost, hostStatus, stopHost } from '../../../sessions/client/host-client.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine } from './action.ts';

export const start = action('daemon start', async () => {
  const wasRunning = (await hostStatus()) !== null;
  await ensureHost();
  return describe(!wasRunning);
});

export const stop = action('daemon stop', async () => describe(await stopHost()));

export const status = action('daemon status', () => describe(false));

async function describe(changed: boolean): Promise<CommandResult> {
  const host = await hostStatus();
  const state = host ? `running (v${host.version}, pid ${host.pid}, socket ${host.socket_path})` : 'stopped';
  return oneLine(`daemon: ${state}`, { running: host !== null, ...host }, changed);
}
