import { ask, controlSocket, setPidFile } from '../../core/monitor/control.ts';
import type { Contexts } from '../../core/operations/operation.ts';
import { socketMethods } from '../../core/operations/socket.ts';
import { KeptSocket } from '../../system/kept-socket.ts';
import { ifPossible } from '../../system/log.ts';
import { createRpcServer } from '../../system/rpc-server.ts';

interface Duties {
  currentContext(): Contexts['socket'];
  openDashboard(): void;
  /** Another app started while the state folder, and so Electron's own lock, was deleted. */
  giveWay(): void;
}

/** Answers the CLI, and has a running daemon stand by until this process ends. False when another app does. */
export async function takeCharge({ currentContext, openDashboard, giveWay }: Duties): Promise<boolean> {
  const open = (): true => {
    openDashboard();
    return true;
  };
  const carryOn = async (): Promise<void> => {
    await relieveDaemon();
    await currentContext().monitor?.rescan();
  };
  const socket = new KeptSocket(controlSocket('app'), {
    createServer: () => createRpcServer({ ...socketMethods(currentContext), open }),
    remakesFolder: true,
    onRestored: () => void ifPossible('take charge again', carryOn),
    onLost: giveWay,
  });
  if (!(await socket.claim())) return false;
  await relieveDaemon();
  return true;
}

async function relieveDaemon(): Promise<void> {
  await ask('daemon', 'standBy');
  setPidFile(process.pid);
}
