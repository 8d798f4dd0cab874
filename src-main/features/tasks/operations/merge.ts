import * as z from 'zod';
import {
  mergeChoices,
  mergeParams,
  mergePreviewSchema,
  stepProgressSchema,
} from '../../../contract/tasks/merging.ts';
import { outcomeSchema } from '../../../contract/tasks/tasks.ts';
import { foreseeMerge } from '../finishing/foresight.ts';
import { mergeInSteps, type MergeJob } from '../finishing/merge-steps.ts';
import { briefOf, gitFor } from '../lifecycle/task.ts';
import { describeObstacleInApp } from '../refusals/in-app.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { hostOperation } from './define.ts';

const byProgressId = z.object({ progress_id: z.string() });

export const mergeTask = hostOperation({
  method: 'task.merge',
  surfaces: ['agency', 'dashboard'],
  request: mergeParams,
  response: outcomeSchema,
  waitsLong: true,
  async inHost(params, { queues, supervisor, merges, env, callerPid, hangup }) {
    const inTurn: MergeJob['inTurn'] = (work) =>
      queues.withTask(params, ({ task, run }) =>
        work({
          task,
          leftovers: supervisor.leftoversOf(task, { ends: params.leftovers, callerPid }),
          stopAgent: run && (() => supervisor.endAgent(run, 'politely')),
        }),
      );
    const progress = merges.begin(params.progress_id);
    // Only a check is given up with its client. Every other step is short, and better finished.
    hangup.addEventListener('abort', () => progress.cancellation.abort());
    try {
      const { task, notes } = await mergeInSteps({ ...params, inTurn, progress, env });
      return { ...briefOf(task, 'merged'), notes };
    } finally {
      progress.isOver = true;
    }
  },
});

export const mergePreview = hostOperation({
  method: 'task.merge_preview',
  surfaces: ['agency', 'dashboard'],
  request: mergeChoices,
  response: mergePreviewSchema,
  inHost: (choices, { queues, supervisor, env, callerPid }) =>
    queues.lookAt(choices, async ({ task, run }) => {
      await settleWorktree(gitFor(task, env), task);
      const leftovers = supervisor.leftoversOf(task, { ends: choices.leftovers, callerPid });
      const foresight = await foreseeMerge(task, choices, { isRunning: run !== undefined, leftovers, env });
      const obstacles = foresight.obstacles.each.map((facts) => ({
        kind: facts.obstacle.kind,
        sentence: describeObstacleInApp(facts),
      }));
      return { ...foresight, obstacles };
    }),
});

/** Empty until the merge knows its steps. */
export const mergeProgress = hostOperation({
  method: 'merge.progress',
  surfaces: ['agency', 'dashboard'],
  request: byProgressId,
  response: z.array(stepProgressSchema),
  inHost: ({ progress_id: id }, { merges }) => merges.get(id)?.steps ?? [],
  withoutHost: () => [],
  askOlderHost: async () => [],
});

/** Ends the merge's check, or keeps it from starting. */
export const cancelMerge = hostOperation({
  method: 'merge.cancel',
  surfaces: ['dashboard'],
  request: byProgressId,
  response: z.boolean(),
  inHost({ progress_id: id }, { merges }) {
    merges.get(id)?.cancellation.abort();
    return merges.has(id);
  },
  withoutHost: () => false,
});
