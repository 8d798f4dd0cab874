import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { JSONRPCErrorException, type JSONRPCResponse } from 'json-rpc-2.0';
import { patiently, type Patience } from './patience.ts';
import { findListener } from './socket-listener.ts';

/** Most methods answer at once, and the callers of slow ones pass a limit of their own. */
const DEFAULT_LIMIT_MS = 5000;

export async function callRpc<Result>(
  socketPath: string,
  method: string,
  params: unknown = null,
  limitMs = DEFAULT_LIMIT_MS,
  findWorker: Patience['findWorker'] = () => findListener(socketPath),
): Promise<Result> {
  const call = request({
    // An agent would first spend 5 ms on asking whether "localhost" is an IPv6 address.
    createConnection: () => connect(socketPath),
    method: 'POST',
    headers: { 'content-type': 'application/json', host: 'localhost' },
  });
  call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  const readAnswer = async (): Promise<JSONRPCResponse> => {
    const [response] = await once(call, 'response');
    return (await json(response)) as JSONRPCResponse;
  };
  const failure = `${socketPath} did not answer`;
  const patience = { failure, limitMs, findWorker };
  const { result, error } = await patiently(patience, readAnswer).finally(() => call.destroy());
  if (error) throw new JSONRPCErrorException(error.message, error.code, error.data);
  return result;
}
