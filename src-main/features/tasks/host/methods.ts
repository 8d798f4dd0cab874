import { JSONRPCErrorException } from 'json-rpc-2.0';
import { logFailure } from '../../../system/log.ts';
import type { RpcMethods } from '../../../system/rpc-server.ts';
import { isDiskFull } from '../../../system/whole-file.ts';
import { refusal } from '../errors.ts';
import { METHODS, type Method, type ParamsOf, type ResultOf } from '../protocol.ts';
import { parseParams } from './params.ts';

export type Handlers = {
  [Name in Method]: (params: ParamsOf<Name>, hangup: AbortSignal) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

/** Checks each request against the protocol, and logs each failure that is no refusal. */
export function serveMethods(handlers: Handlers): RpcMethods {
  const serve =
    (name: Method): RpcMethods[string] =>
    async (raw, hangup) => {
      try {
        return await handlers[name](parseParams(METHODS[name].params, raw) as never, hangup);
      } catch (error) {
        if (!(error instanceof JSONRPCErrorException) && !hangup.aborted) logFailure(`${name} failed`, error);
        throw isDiskFull(error) ? refusal('file', 'the disk is full. Make room, and try again') : error;
      }
    };
  const names = Object.keys(METHODS) as Method[];
  return Object.fromEntries(names.map((name) => [name, serve(name)]));
}
