import { ask, controlSocket, setPidFile, type RoleStatus } from '../monitor/control.ts';
import { loadSettings } from '../settings/load.ts';
import { createRpcServer } from '../system/rpc-server.ts';
import { claimSocket } from '../system/socket-claim.ts';

/** Has a running daemon stand by until this process ends. */
export async function takeCharge(rescan: () => Promise<void>): Promise<void> {
  const server = createRpcServer({
    status(): RoleStatus {
      const { pty } = loadSettings().settings;
      return {
        pid: process.pid,
        watching: true,
        scan_interval: pty.scan_interval_secs,
        auto_kill_threshold: pty.auto_kill_threshold,
      };
    },
    rescan: async () => (await rescan(), true),
  });
  if (!(await claimSocket(controlSocket('app'), server))) throw new Error('another Honk app is running');
  await ask('daemon', 'standBy');
  setPidFile(process.pid);
}
