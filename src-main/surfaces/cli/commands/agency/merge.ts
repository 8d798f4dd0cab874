import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { mergeTask } from '../../../../features/tasks/operations/merge.ts';
import { action, changedTo } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action(
  'merge',
  async (flags: RepoFlag & { squash?: boolean; leftovers?: boolean }, word) => {
    const { squash, leftovers } = flags;
    return changedTo(
      await mergeTask.run({ ...(await taskAt(flags, word)), squash, leftovers }, THIS_PROCESS),
    );
  },
);
