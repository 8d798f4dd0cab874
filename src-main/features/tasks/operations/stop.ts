import { forcibleParams } from '../../../contract/tasks/requests.ts';
import { briefSchema, outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { hostOperation } from './define.ts';

export const stopTask = hostOperation({
  method: 'task.stop',
  surfaces: ['agency', 'dashboard'],
  request: forcibleParams,
  response: outcomeSchema,
  inHost: ({ force, ...address }, { supervisor, callerPid }) =>
    supervisor.stop(address, force ?? false, callerPid),
  askOlderHost: async (host, params) => ({
    ...(await host.call('task.stop', params, briefSchema)),
    notes: [],
  }),
});
