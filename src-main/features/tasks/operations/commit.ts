import * as z from 'zod';
import { messageSchema, taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { commitWork } from '../finishing/commit.ts';
import { briefNow } from '../lifecycle/brief.ts';
import { hostOperation } from './define.ts';

export const commitTask = hostOperation({
  method: 'task.commit',
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({ message: messageSchema.nullish() }),
  response: outcomeSchema.extend({
    /** Null when there was nothing to commit. */
    commit: z.string().nullable(),
  }),
  inHost: ({ message, ...address }, { queues, env }) =>
    queues.withTask(address, async ({ task, run }) => {
      const committed = await commitWork(task, { message, env });
      return { ...(await briefNow(task, run)), ...committed };
    }),
});
