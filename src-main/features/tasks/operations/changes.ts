import * as z from 'zod';
import { changedFileSchema, changesSchema, filePatchSchema } from '../../../contract/tasks/changes.ts';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { filePatch, listChanges } from '../lifecycle/changes.ts';
import { readTask } from '../lifecycle/known-projects.ts';
import { taskOperation } from './define.ts';

export const taskChanges = taskOperation({
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({ pathspecs: z.array(z.string()).optional() }),
  response: changesSchema,
  run: async (params, { environment }) =>
    listChanges(readTask(params), await environment(), params.pathspecs),
});

/** The patch of one of those files. */
export const fileDiff = taskOperation({
  surfaces: ['dashboard'],
  request: taskParams.extend(changedFileSchema.pick({ path: true, old_path: true }).shape),
  response: filePatchSchema,
  run: async (params, { environment }) => filePatch(readTask(params), params, await environment()),
});
