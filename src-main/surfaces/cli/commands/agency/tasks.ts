import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { startTask } from '../../../../features/tasks/operations/start.ts';
import { stopTask } from '../../../../features/tasks/operations/stop.ts';
import { action, changedTo, oneLine } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const start = action('start', async (flags: RepoFlag & { fresh?: boolean; again?: boolean }, word) => {
  const { fresh, again } = flags;
  return changedTo(await startTask.run({ ...(await taskAt(flags, word)), fresh, again }, THIS_PROCESS));
});

export const stop = action(
  'stop',
  async (flags: RepoFlag & { force?: boolean; leftovers?: boolean }, word) => {
    const { force, leftovers } = flags;
    return changedTo(await stopTask.run({ ...(await taskAt(flags, word)), force, leftovers }, THIS_PROCESS));
  },
);

export const path = action('path', async (flags: RepoFlag, word) => {
  const { project_root: home, task } = await taskAt(flags, word);
  const folder = worktreeOf({ home, ...task });
  return oneLine(folder, { path: folder }, false);
});
