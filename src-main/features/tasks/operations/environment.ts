import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { prepareVisit } from '../worktrees/visit.ts';
import { hostOperation } from './define.ts';

/** The folder and the environment for a command in a task. The host gives them, since it hands out the ports. */
export const taskEnvironment = hostOperation({
  method: 'task.environment',
  surfaces: ['agency'],
  request: taskParams,
  response: z.object({ folder: z.string(), env: z.record(z.string(), z.string().optional()) }),
  inHost: (address, { registry, env }) => prepareVisit(registry.locate(address).task, env),
});
