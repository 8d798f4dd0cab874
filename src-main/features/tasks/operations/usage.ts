import * as z from 'zod';
import { usageSchema } from '../../../contract/tasks/details.ts';
import { nothing } from '../../../core/operations/operation.ts';
import { hostOperation } from './define.ts';

/** What each task runs, by its worktree. One that runs nothing is left out. */
export const taskUsage = hostOperation({
  method: 'host.usage',
  surfaces: ['agency'],
  request: nothing,
  response: z.record(z.string(), usageSchema),
  inHost: (_request, { leftovers }) => leftovers.usage(),
  withoutHost: () => ({}),
  askOlderHost: async () => ({}),
});
