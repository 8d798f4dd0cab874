import { once } from 'node:events';
import { WebSocket } from 'ws';
import * as z from 'zod';
import { logFailure } from '../../../../system/log.ts';

/** The inspector lists its targets from a thread of its own, however busy the process is. */
const LISTING_LIMIT_MS = 2000;
const EVALUATION_ID = 2;

const targetsSchema = z.tuple([z.object({ id: z.string() })], z.unknown());
const messageSchema = z.object({
  id: z.int().optional(),
  method: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  result: z
    .object({
      result: z.object({ value: z.unknown().optional(), description: z.string().optional() }).optional(),
    })
    .optional(),
});

/** What listens on this loopback port. Silence proves nothing: the process may be stopped, as by Ctrl-Z. */
export async function askForInspector(port: number): Promise<{ url: string } | 'stranger' | 'silence'> {
  const signal = AbortSignal.timeout(LISTING_LIMIT_MS);
  try {
    const listing = await fetch(`http://127.0.0.1:${port}/json/list`, { redirect: 'error', signal });
    const [{ id }] = targetsSchema.parse(await listing.json());
    return { url: `ws://127.0.0.1:${port}/${encodeURIComponent(id)}` };
  } catch (error) {
    if (signal.aborted) return 'silence';
    logFailure(`What listens on port ${port} is no inspector`, error);
    return 'stranger';
  }
}

/** Evaluates one expression, and gives what it resolves to. */
export async function evaluate(url: string, expression: string): Promise<unknown> {
  const socket = new WebSocket(url);
  await once(socket, 'open');

  // Node does not exit while a client is connected, so we have to hear when it wants to.
  const notify = { method: 'NodeRuntime.notifyWhenWaitingForDisconnect', params: { enabled: true } };
  socket.send(JSON.stringify({ id: 1, ...notify }));
  const params = { expression, includeCommandLineAPI: true, awaitPromise: true, returnByValue: true };
  socket.send(JSON.stringify({ id: EVALUATION_ID, method: 'Runtime.evaluate', params }));
  try {
    return await answerOn(socket);
  } finally {
    socket.terminate();
  }
}

function answerOn(socket: WebSocket): Promise<unknown> {
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.on('close', () => reject(new Error('its inspector closed the connection')));
    socket.on('message', (data: Buffer) => {
      const { id, method, error, result } = messageSchema.parse(JSON.parse(data.toString()));
      if (method === 'NodeRuntime.waitingForDisconnect') reject(new Error('it was exiting'));
      if (id !== EVALUATION_ID) return;
      const { value, description } = result?.result ?? {};
      if (value === undefined) reject(new Error(error?.message ?? description));
      else resolve(value);
    });
  });
}
