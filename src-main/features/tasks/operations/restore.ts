import { taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { restoreFromArchive } from '../lifecycle/restore.ts';
import { hostOperation } from './define.ts';

export const restoreTask = hostOperation({
  method: 'task.restore',
  surfaces: ['agency', 'dashboard'],
  request: taskParams,
  response: outcomeSchema,
  inHost: ({ project_root: folder, task: ref }, { queues, env }) =>
    queues.inRepository(folder, () => restoreFromArchive(openRepository(folder), ref, env)),
});
