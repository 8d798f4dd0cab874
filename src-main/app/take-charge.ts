import type { Snapshot } from '../contract/snapshot.ts';
import { ask, controlSocket, ownStatus, setPidFile } from '../monitor/control.ts';
import { loadSettings } from '../settings/load.ts';
import { createRpcServer } from '../system/rpc-server.ts';
import { claimSocket } from '../system/socket-claim.ts';

/** Has a running daemon stand by until this process ends. */
export async function takeCharge(latest: () => Snapshot, rescan: () => Promise<void>): Promise<void> {
  const server = createRpcServer({
    status: () => ownStatus(loadSettings().settings, latest()),
    rescan: async () => (await rescan(), true),
  });
  if (!(await claimSocket(controlSocket('app'), server))) throw new Error('another Honk app is running');
  await ask('daemon', 'standBy');
  setPidFile(process.pid);
}
