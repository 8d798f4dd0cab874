import { forUsersProgram } from '../../../system/node-variables.ts';
import { parseParams } from '../host/params.ts';
import { METHODS, PROTOCOL, type Change, type ParamsOf, type ResultOf } from '../protocol.ts';
import { ensureHost, type GetEnvironment } from './host-client.ts';

/** A host outlives an upgrade, and an earlier one merges and removes by rules that lose work. */
const WORK_ON_COMMITS: Change[] = ['task.merge', 'task.risks', 'task.remove', 'task.restore'];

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
  const couldLoseWork = host.status.protocol < PROTOCOL && WORK_ON_COMMITS.includes(method);
  if (!host.isOld && !couldLoseWork) return host.call(method, request);
  const { WITH_OLD_HOST } = await import('./old-host.ts');
  return WITH_OLD_HOST[method](host, parseParams(METHODS[method].params, request) as ParamsOf<Name>);
}
