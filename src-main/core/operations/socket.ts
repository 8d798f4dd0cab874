import type { RpcMethods } from '../../system/rpc-server.ts';
import * as monitor from './monitor.ts';
import { offeredOn, perform, type Contexts } from './operation.ts';

/** The methods of a control socket. It offers no remedy, since a remedy must know which processes its caller runs inside. */
export function socketMethods(currentContext: () => Contexts['socket']): RpcMethods {
  const methods: RpcMethods = {};
  for (const name of offeredOn('socket', monitor).keys()) {
    methods[name] = (argument) => perform(monitor, 'socket', { name, argument }, currentContext());
  }
  return methods;
}
