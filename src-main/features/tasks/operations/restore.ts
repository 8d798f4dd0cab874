import { taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { forgetInterruption } from '../lifecycle/interruption.ts';
import { openRepository, readTask } from '../lifecycle/known-projects.ts';
import { restoreFromArchive } from '../lifecycle/restore.ts';
import { hostOperation } from './define.ts';

export const restoreTask = hostOperation({
  method: 'task.restore',
  surfaces: ['agency', 'dashboard'],
  request: taskParams,
  response: outcomeSchema,
  inHost: ({ project_root: folder, task: ref }, { queues, env }) =>
    queues.inRepository(folder, async () => {
      const outcome = await restoreFromArchive(openRepository(folder), ref, env);
      // Whoever removed it did not want a recovery to start it.
      await forgetInterruption(
        readTask({ project_root: folder, task: { id: outcome.id, slug: outcome.slug } }),
      );
      return outcome;
    }),
});
