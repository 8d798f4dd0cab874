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
import { MIB } from '../contract/units.ts';

/** A body is held in memory. This has room for the largest task, 1 MiB, even with every byte escaped. */
const MAX_BODY_MIB = 8;
/** JSON-RPC's code for a failure that has no code of its own. */
export const SERVER_ERROR = -32000;
const HTTP = { ok: 200, noContent: 204, badRequest: 400, methodNotAllowed: 405, tooLarge: 413 };

/** `hangup` aborts when the caller has gone. */
export type RpcMethods = Record<string, (params: unknown, hangup: AbortSignal) => unknown>;

/** JSON-RPC 2.0 over HTTP POST, so that `curl --unix-socket` is a client. */
export function createRpcServer(methods: RpcMethods): Server {
  // A method's error goes to its caller, so it is not printed too.
  const rpc = new JSONRPCServer<AbortSignal>({ errorListener: () => {} });
  for (const [name, method] of Object.entries(methods)) rpc.addMethod(name, method);
  rpc.mapErrorToJSONRPCErrorResponse = (id, error) =>
    error instanceof JSONRPCErrorException
      ? createJSONRPCErrorResponse(id, error.code, errorMessage(error), error.data)
      : createJSONRPCErrorResponse(id, SERVER_ERROR, errorMessage(error));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: unknown): void => {
      response.writeHead(status, { 'content-type': 'application/json' });
      response.end(body ? JSON.stringify(body) : undefined);
    };
    const refuse = (status: number, message: string): void =>
      reply(status, createJSONRPCErrorResponse(null, JSONRPCErrorCode.InvalidRequest, message));
    if (request.method !== 'POST') return refuse(HTTP.methodNotAllowed, 'send JSON-RPC 2.0 with POST');

    const hangup = new AbortController();
    response.on('close', () => hangup.abort());
    try {
      if (Number(request.headers['content-length']) > MAX_BODY_MIB * MIB) {
        // The rest is thrown away first, or the caller would see a broken pipe and not the reason.
        await finished(request.resume());
        return refuse(HTTP.tooLarge, `the request is larger than the limit of ${MAX_BODY_MIB} MiB`);
      }
      const body = await getStream(request, { maxBuffer: MAX_BODY_MIB * MIB });
      const result = await rpc.receiveJSON(body, hangup.signal);
      reply(result ? HTTP.ok : HTTP.noContent, result);
    } catch (error) {
      refuse(HTTP.badRequest, errorMessage(error));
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
