import * as z from 'zod';
import { briefSchema, isLive } from '../../../contract/tasks/tasks.ts';
import { nothing } from '../../../core/operations/operation.ts';
import { projectsOfOlderHost } from '../client/older-listing.ts';
import { hostOperation } from './define.ts';

const runningSchema = briefSchema.extend({
  project_root: z.string(),
  /** Its repository was moved or deleted. */
  stranded: z.boolean(),
});

/** The tasks that have an agent in the host. */
export const runningTasks = hostOperation({
  method: 'host.running',
  surfaces: ['agency'],
  request: nothing,
  response: z.array(runningSchema),
  inHost: (_request, { registry }) =>
    registry.all.map(({ brief, task, isStranded }) => ({
      ...brief,
      project_root: task.home,
      stranded: isStranded,
    })),
  withoutHost: () => [],
  async askOlderHost(host) {
    const projects = await projectsOfOlderHost(host);
    const tasks = projects.flatMap((project) =>
      project.tasks.map((task) => ({ ...task, stranded: project.missing })),
    );
    return tasks.filter(({ status }) => isLive(status));
  },
});
