import { forUsersProgram } from '../../settings/node-variables.ts';
import { parseParams } from '../host/params.ts';
import { METHODS, type Change, type ParamsOf, type ResultOf } from '../protocol.ts';
import { ensureHost, type GetEnvironment } from './host-client.ts';

/** Has the host change a task, and starts one if need be. The request says who asks, and with what environment. */
export async function changeTask<Name extends Change>(
  method: Name,
  params: ParamsOf<Name>,
  getEnv: GetEnvironment = async () => process.env,
): Promise<ResultOf<Name>> {
  const host = await ensureHost(getEnv);
  // A host that was started before an upgrade may not know what Honk sets aside.
  const env = forUsersProgram(await getEnv());
  const request = { ...params, env, caller_pid: process.pid };
  if (!host.isOld) return host.call(method, request);
  const { WITH_OLD_HOST } = await import('./old-host.ts');
  return WITH_OLD_HOST[method](host, parseParams(METHODS[method].params, request) as ParamsOf<Name>);
}
