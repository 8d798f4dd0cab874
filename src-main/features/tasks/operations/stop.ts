import { forcibleParams, leftoversChoice } from '../../../contract/tasks/requests.ts';
import { briefSchema, outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

export const stopTask = hostOperation({
  method: 'task.stop',
  surfaces: ['agency', 'dashboard'],
  request: forcibleParams.extend(leftoversChoice),
  response: outcomeSchema,
  inHost: ({ force, leftovers: ends, ...address }, { supervisor, callerPid }) =>
    supervisor.stop(address, { force, ends, callerPid }),
  async askOlderHost(host, params) {
    if (params.leftovers) throw refusal('olderHost');
    return { ...(await host.call('task.stop', params, briefSchema)), notes: [] };
  },
});
