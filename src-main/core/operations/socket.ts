import type { RpcMethods } from '../../system/rpc-server.ts';
import * as monitor from './monitor.ts';
import { runChecked, type Contexts, type Operation } from './operation.ts';

/** The methods of a control socket. Not from the whole table, which the daemon would keep in memory all day. */
export function socketMethods(currentContext: () => Contexts['socket']): RpcMethods {
  const methods: RpcMethods = {};
  for (const [name, entry] of Object.entries<Operation>(monitor)) {
    if (entry.surfaces.includes('socket')) {
      methods[name] = (params) => runChecked(entry, params, currentContext());
    }
  }
  return methods;
}
