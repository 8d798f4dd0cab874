import type { Snapshot } from '../contract/monitor/snapshot.ts';
import { ask, controlSocket, ownStatus, setPidFile } from '../monitor/control.ts';
import { loadSettings } from '../settings/load.ts';
import { createRpcServer } from '../system/rpc-server.ts';
import { claimSocket } from '../system/socket-claim.ts';

interface Controls {
  snapshot(): Snapshot;
  rescan(): Promise<void>;
  open(): void;
}

/** Answers the CLI, and has a running daemon stand by until this process ends. */
export async function takeCharge(controls: Controls): Promise<void> {
  const server = createRpcServer({
    status: () => ownStatus(loadSettings().settings, controls.snapshot()),
    rescan: async () => (await controls.rescan(), true),
    open: () => (controls.open(), true),
  });
  if (!(await claimSocket(controlSocket('app'), server))) throw new Error('another Honk app is running');
  await ask('daemon', 'standBy');
  setPidFile(process.pid);
}
