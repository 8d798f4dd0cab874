import * as z from 'zod';
import { projectParams } from '../../../contract/tasks/requests.ts';
import { recoverySchema } from '../../../contract/tasks/steering.ts';
import { hostOperation } from './define.ts';

/** Resumes each task that was running when its host went away: in one repository, or in all that are known. */
export const recoverTasks = hostOperation({
  method: 'host.recover',
  surfaces: ['agency', 'dashboard'],
  request: z.object({ project_root: projectParams.shape.project_root.nullish() }),
  response: recoverySchema,
  waitsLong: true,
  inHost: ({ project_root: folder }, { supervisor, env }) => supervisor.recovery.resume(folder, env),
});
