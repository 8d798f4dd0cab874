import * as z from 'zod';
import { mergePreviewSchema } from '../../../contract/tasks/changes.ts';
import { leftoversChoice, taskParams } from '../../../contract/tasks/requests.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { connectHost } from '../client/connection.ts';
import { readTask } from '../lifecycle/known-projects.ts';
import { previewMerge } from '../lifecycle/merge-plan.ts';
import { mergeIntoBase } from '../lifecycle/merge.ts';
import { briefOf } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation, taskOperation } from './define.ts';

export const mergeTask = hostOperation({
  method: 'task.merge',
  surfaces: ['agency', 'dashboard'],
  request: taskParams.extend({
    ...leftoversChoice,
    squash: z.boolean().nullish(),
    /** The commit that a person was shown. With it, no other is merged. */
    tip: z.string().nullish(),
  }),
  response: outcomeSchema,
  inHost: ({ squash, tip, leftovers: ends, ...address }, { queues, supervisor, env, callerPid }) =>
    queues.withTask(address, async ({ task, run }) => {
      const leftovers = supervisor.leftoversOf(task, { ends, callerPid });
      const notes = await mergeIntoBase(task, { squash, tip, env, leftovers, isRunning: run !== undefined });
      return { ...briefOf(task, 'merged'), notes };
    }),
});

/** It fails as the merge would, except that the agent may still be running. */
export const mergePreview = taskOperation({
  surfaces: ['dashboard'],
  request: taskParams,
  response: mergePreviewSchema,
  async run(address, { environment }) {
    // An older host would stop the agent for the merge, and then refuse it.
    if ((await connectHost())?.isOlder) throw refusal('olderHost');
    return previewMerge(readTask(address), await environment());
  },
});
