import * as z from 'zod';
import { projectSchema } from '../../../contract/tasks/tasks.ts';
import { nothing } from '../../../core/operations/operation.ts';
import { projectsOfOlderHost } from '../client/older-listing.ts';
import { knownRepositories } from '../lifecycle/known-projects.ts';
import { summariseProject } from '../lifecycle/projects.ts';
import { hostOperation } from './define.ts';

/** Every repository that has tasks. */
export const projects = hostOperation({
  method: 'host.projects',
  surfaces: ['agency', 'mcp'],
  request: nothing,
  response: z.array(projectSchema),
  inHost: (_request, host) => host.listProjects(),
  withoutHost: () => Promise.all(knownRepositories().map((repository) => summariseProject(repository, []))),
  askOlderHost: projectsOfOlderHost,
});
