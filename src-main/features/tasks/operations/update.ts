import { updateParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { briefNow } from '../lifecycle/brief.ts';
import { updateFields } from '../lifecycle/update.ts';
import { hostOperation } from './define.ts';

export const updateTask = hostOperation({
  method: 'task.update',
  surfaces: ['dashboard'],
  request: updateParams,
  response: outcomeSchema,
  inHost: (params, { queues }) =>
    queues.withTask(params, async ({ task, run }) => {
      const notes = await updateFields(task, params, run !== undefined);
      const title = params.title ?? task.title;
      // Its notices name it by its title.
      if (run) run.task = { ...run.task, title };
      return { ...(await briefNow(task, run)), title, notes };
    }),
});
