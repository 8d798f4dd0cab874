import { projectParams } from '../../../contract/tasks/requests.ts';
import { taskListSchema } from '../../../contract/tasks/tasks.ts';
import { tasksOfOlderHost } from '../client/older-listing.ts';
import { hostOperation } from './define.ts';

/** The tasks of one repository. */
export const taskList = hostOperation({
  method: 'task.status',
  surfaces: ['agency'],
  request: projectParams,
  response: taskListSchema,
  inHost: ({ project_root: folder }, host) => host.listTasks(folder),
  askOlderHost: tasksOfOlderHost,
});
