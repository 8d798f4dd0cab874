import * as z from 'zod';
import { taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { foreseePush, pushWork } from '../finishing/push.ts';
import { briefNow } from '../lifecycle/brief.ts';
import { readTask } from '../lifecycle/known-projects.ts';
import { taskOperation } from './define.ts';

/** It changes nothing here, and runs where it is called, so that git can ask for a passphrase on the caller's terminal. */
export const pushTask = taskOperation({
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({ pr: z.boolean().nullish() }),
  response: outcomeSchema.extend({
    remote: z.string(),
    branch: z.string(),
    /** False when the remote had it already. */
    pushed: z.boolean(),
    url: z.string().nullable(),
  }),
  async run({ pr, ...address }, { environment }) {
    const task = readTask(address);
    const pushed = await pushWork(task, pr ?? false, await environment());
    return { ...(await briefNow(task)), ...pushed };
  },
});

/** So that the app offers no Push that is bound to be refused. */
export const previewPush = taskOperation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: z.object({ remote: z.string() }),
  run: async (address, { environment }) => ({
    remote: await foreseePush(readTask(address), await environment()),
  }),
});
