import * as z from 'zod';
import { taskLeftoverSchema } from '../../../contract/tasks/leftovers.ts';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { hostOperation } from './define.ts';

/** What the task has left and, while it runs, what its agent might leave. */
export const taskLeftovers = hostOperation({
  method: 'task.leftovers',
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.array(taskLeftoverSchema),
  inHost: (address, { registry, supervisor, callerPid }) =>
    supervisor.leftoversOf(registry.locate(address).task, { callerPid }).find(),
});
