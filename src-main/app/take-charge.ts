import { ask, controlSocket, setPidFile } from '../monitor/control.ts';
import type { Contexts } from '../operations/operation.ts';
import { socketMethods } from '../operations/table.ts';
import { createRpcServer } from '../system/rpc-server.ts';
import { claimSocket } from '../system/socket-claim.ts';

/** Answers the CLI, and has a running daemon stand by until this process ends. */
export async function takeCharge(
  currentContext: () => Contexts['socket'],
  openDashboard: () => void,
): Promise<void> {
  const server = createRpcServer({
    ...socketMethods(currentContext),
    open() {
      openDashboard();
      return true;
    },
  });
  if (!(await claimSocket(controlSocket('app'), server))) throw new Error('another Honk app is running');
  await ask('daemon', 'standBy');
  setPidFile(process.pid);
}
