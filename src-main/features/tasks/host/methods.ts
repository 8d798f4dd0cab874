import { JSONRPCErrorException } from 'json-rpc-2.0';
import { nothing, type Operation } from '../../../core/operations/operation.ts';
import { logFailure } from '../../../system/log.ts';
import type { RpcMethods } from '../../../system/rpc-server.ts';
import { isDiskFull } from '../../../system/whole-file.ts';
import * as operations from '../operations.ts';
import { callerSchema } from '../protocol.ts';
import { refusal } from '../refusals/refusal.ts';
import type { HostContext } from './context.ts';
import { parseParams } from './params.ts';

/** Serves each operation that has a name on the wire, and logs each failure that is no refusal. */
export function hostMethods(host: Omit<HostContext, 'env' | 'callerPid' | 'hangup'>): RpcMethods {
  const methods: RpcMethods = {};
  for (const entry of Object.values<Operation & { method?: string }>(operations)) {
    const { method, request: schema } = entry;
    if (!method) continue;
    methods[method] = async (params, hangup) => {
      try {
        const request = schema === nothing ? undefined : parseParams(schema, params);
        const caller = parseParams(callerSchema, request ? params : {});
        const env = caller.env ?? process.env;
        return await entry.run(request, { ...host, env, callerPid: caller.caller_pid, hangup });
      } catch (error) {
        if (!(error instanceof JSONRPCErrorException) && !hangup.aborted) {
          logFailure(`${method} failed`, error);
        }
        throw isDiskFull(error) ? refusal('diskFull') : error;
      }
    };
  }
  return methods;
}
