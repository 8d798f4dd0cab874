import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import getStream from 'get-stream';
import {
  createJSONRPCErrorResponse,
  JSONRPCErrorCode,
  JSONRPCErrorException,
  JSONRPCServer,
} from 'json-rpc-2.0';
import { errorMessage } from '../contract/text/display-text.ts';

const MAX_BODY_BYTES = 8 * 2 ** 20;
const SERVER_ERROR = -32000;

/** `hangup` aborts when the caller has gone. */
export type RpcMethods = Record<string, (params: unknown, hangup: AbortSignal) => unknown>;

/** JSON-RPC 2.0 over HTTP POST, so that `curl --unix-socket` is a client. */
export function createRpcServer(methods: RpcMethods): Server {
  const rpc = new JSONRPCServer<AbortSignal>({ errorListener: () => {} });
  for (const [name, method] of Object.entries(methods)) rpc.addMethod(name, method);
  rpc.mapErrorToJSONRPCErrorResponse = (id, error) =>
    createJSONRPCErrorResponse(
      id,
      error instanceof JSONRPCErrorException ? error.code : SERVER_ERROR,
      errorMessage(error),
    );

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: unknown): void =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(body ? JSON.stringify(body) : undefined);
    const refuse = (status: number, message: string): void =>
      reply(status, createJSONRPCErrorResponse(null, JSONRPCErrorCode.InvalidRequest, message));
    if (request.method !== 'POST') return refuse(405, 'send JSON-RPC 2.0 with POST');

    const hangup = new AbortController();
    response.on('close', () => hangup.abort());
    try {
      if (Number(request.headers['content-length']) > MAX_BODY_BYTES) {
        // The rest is thrown away first, or the caller would see a broken pipe and not the reason.
        await finished(request.resume());
        return refuse(413, 'the request is larger than the limit of 8 MiB');
      }
      const result = await rpc.receiveJSON(
        await getStream(request, { maxBuffer: MAX_BODY_BYTES }),
        hangup.signal,
      );
      reply(result ? 200 : 204, result);
    } catch (error) {
      refuse(400, errorMessage(error));
    }
  }

  // Local clients may hold a connection open just to learn when this process ends.
  return createServer(
    { headersTimeout: 0, requestTimeout: 0 },
    (request, response) => void answer(request, response),
  );
}

/** The result of a method that ends its process, once the caller has the answer. */
export function exitAfterReply(hangup: AbortSignal): true {
  if (hangup.aborted) process.exit();
  hangup.addEventListener('abort', () => process.exit());
  return true;
}
