import * as z from 'zod';
import { detailedTaskSchema } from '../../../contract/tasks/details.ts';
import { projectParams, taskParams } from '../../../contract/tasks/requests.ts';
import { withDetails } from '../details/with-details.ts';
import { isNamedBy } from '../lifecycle/catalog.ts';
import { taskOperation } from './define.ts';
import { taskList } from './list.ts';

/** The tasks of a repository, or one of them, each with where its work stands and what it runs. */
export const taskDetails = taskOperation({
  surfaces: ['dashboard'],
  request: projectParams.extend({ task: taskParams.shape.task.optional() }),
  response: z.array(detailedTaskSchema),
  async run({ project_root, task: ref }, caller) {
    const { tasks } = await taskList.run({ project_root }, caller);
    return withDetails(
      tasks.filter((task) => !ref || isNamedBy(task, ref)),
      caller,
    );
  },
});
