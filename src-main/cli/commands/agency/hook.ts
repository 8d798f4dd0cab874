import { JSONRPCErrorCode, JSONRPCErrorException } from 'json-rpc-2.0';
import { findHost } from '../../../sessions/client/host-socket.ts';
import { HOOK_EVENTS } from '../../../sessions/hook-events.ts';
import { logFailure } from '../../../system/log.ts';
import { callRpc } from '../../../system/rpc-client.ts';

/** The agent waits for its hooks. */
const TIME_LIMIT_MS = 1000;

/** Always exits 0 and keeps off stdout, since an agent acts on both. */
export async function run(_flags: unknown, [event = '']: string[]): Promise<number> {
  await tellHost(event).catch((error: unknown) => logFailure('the hook had no effect', error));
  return 0;
}

async function tellHost(event: string): Promise<void> {
  if (!HOOK_EVENTS.some((known) => known === event)) {
    throw new Error(`the event must be one of ${HOOK_EVENTS.join(', ')}`);
  }
  const worktree = process.env.AGENCY_WORKTREE_PATH;
  // A hook in a person's own settings also runs outside any task.
  if (!worktree) return;
  const socket = await findHost();
  if (!socket) throw new Error('no session host is running');
  await callRpc(socket, 'task.hook', { worktree, event }, TIME_LIMIT_MS).catch((error: unknown) => {
    const isUnknown =
      error instanceof JSONRPCErrorException && error.code === JSONRPCErrorCode.MethodNotFound;
    throw isUnknown ? new Error('the session host is of an earlier release') : error;
  });
}
