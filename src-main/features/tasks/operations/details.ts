import * as z from 'zod';
import { detailedTaskSchema } from '../../../contract/tasks/details.ts';
import { projectParams, taskParams } from '../../../contract/tasks/requests.ts';
import { withDetails } from '../details/with-details.ts';
import { isNamedBy } from '../lifecycle/catalog.ts';
import { taskOperation } from './define.ts';
import { projects } from './projects.ts';

/** The tasks of a repository, or one of them, each with where its work stands and what it runs. */
export const taskDetails = taskOperation({
  surfaces: ['dashboard'],
  request: projectParams.extend({ task: taskParams.shape.task.optional() }),
  response: z.array(detailedTaskSchema),
  async run({ project_root: folder, task: ref }, caller) {
    // Not the list of one repository, which would start a host. A look must not.
    const all = await projects.run(undefined, caller);
    const tasks = all.flatMap((project) =>
      project.tasks.filter((task) => task.project_root === folder || (!ref && project.root === folder)),
    );
    return withDetails(
      tasks.filter((task) => !ref || isNamedBy(task, ref)),
      caller,
    );
  },
});
