import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

/** Stops an agent, which frees all that it held, and resumes its conversation. */
export const restartAgent = hostOperation({
  method: 'task.restart',
  surfaces: ['agency'],
  request: z.union([z.object({ pid: z.int() }), taskParams]),
  response: outcomeSchema,
  inHost: (params, { supervisor, registry }) =>
    supervisor.restart('pid' in params ? registry.addressOfAgent(params.pid) : params),
  withoutHost: () => Promise.reject(refusal('noHost')),
});
