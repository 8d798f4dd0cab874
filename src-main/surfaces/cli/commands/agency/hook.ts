import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { JSONRPCResponse } from 'json-rpc-2.0';
import { reachHost } from '../../../../features/tasks/client/host-socket.ts';
import { HOOK_EVENTS } from '../../../../features/tasks/hook-events.ts';
import { logFailure } from '../../../../system/log.ts';

/** The agent waits for its hooks. */
const TIME_LIMIT_MS = 1000;
const END_OF_HEADERS = '\r\n\r\n';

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
  const host = await reachHost();
  if (!host) throw new Error('the task service is not running');

  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'task.hook', params: { worktree, event } });
  const { error }: JSONRPCResponse = JSON.parse(await post(host.connection, request));
  if (error) throw new Error(error.message);
}

/** Not `callRpc`, whose HTTP client would add half to the time of a hook. In HTTP/1.0 the body runs to the close. */
async function post(connection: Socket, body: string): Promise<string> {
  const giveUp = (): Socket => connection.destroy(new Error('the task service did not answer in time'));
  let reply = '';
  connection.setTimeout(TIME_LIMIT_MS, giveUp);
  connection.setEncoding('utf8').on('data', (text) => {
    reply += text;
  });
  connection.write(`POST / HTTP/1.0\r\nContent-Length: ${Buffer.byteLength(body)}${END_OF_HEADERS}${body}`);
  await once(connection, 'end');
  if (!reply.includes(END_OF_HEADERS)) throw new Error('the task service went away before it answered');
  return reply.slice(reply.indexOf(END_OF_HEADERS));
}
