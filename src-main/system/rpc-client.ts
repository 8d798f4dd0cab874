import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { JSONRPCErrorException, type JSONRPCResponse } from 'json-rpc-2.0';
import { SECOND_MS } from '../contract/units.ts';

/** Most methods answer at once, and the callers of slow ones pass a limit of their own. */
const DEFAULT_TIMEOUT_MS = 5000;

/** The server took the connection, and then said nothing in time. */
export class NoAnswer extends Error {}

export async function callRpc<Result>(
  socketPath: string,
  method: string,
  params: unknown = null,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<Result> {
  const signal = AbortSignal.timeout(timeoutMs);
  const call = request({
    // An agent would first spend 5 ms on asking whether "localhost" is an IPv6 address.
    createConnection: () => connect(socketPath),
    method: 'POST',
    headers: { 'content-type': 'application/json', host: 'localhost' },
    signal,
  });
  call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  const [response] = await once(call, 'response').catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new NoAnswer(`${socketPath} did not answer within ${timeoutMs / SECOND_MS} s`);
  });
  const { result, error } = (await json(response)) as JSONRPCResponse;
  if (error) throw new JSONRPCErrorException(error.message, error.code, error.data);
  return result;
}
