import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { hostOperation } from './define.ts';

export const startTask = hostOperation({
  method: 'task.start',
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({
    fresh: z.boolean().nullish(),
    /** Also if it is merged or reviewed. */
    again: z.boolean().nullish(),
  }),
  response: outcomeSchema,
  inHost: ({ fresh, again, ...address }, { supervisor, env }) =>
    supervisor.start(address, { env, fresh: fresh ?? false, again: again ?? false }),
});
