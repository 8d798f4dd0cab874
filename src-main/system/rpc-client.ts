import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { JSONRPCErrorException, type JSONRPCResponse } from 'json-rpc-2.0';

export async function callRpc<Result>(
  socketPath: string,
  method: string,
  params: unknown = null,
  timeoutMs = 5000,
): Promise<Result> {
  const signal = AbortSignal.timeout(timeoutMs);
  const call = request({
    socketPath,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    agent: false,
    signal,
  });
  call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  const [response] = await once(call, 'response').catch((error: unknown) => {
    throw signal.aborted ? new Error(`${socketPath} did not answer within ${timeoutMs / 1000} s`) : error;
  });
  const { result, error } = (await json(response)) as JSONRPCResponse;
  if (error) throw new JSONRPCErrorException(error.message, error.code);
  return result;
}
