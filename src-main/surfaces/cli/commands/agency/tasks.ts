import { statusName, type TaskOutcome } from '../../../../contract/tasks/tasks.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import { mergeTask } from '../../../../features/tasks/operations/merge.ts';
import { removeTask } from '../../../../features/tasks/operations/remove.ts';
import { startTask } from '../../../../features/tasks/operations/start.ts';
import { stopTask } from '../../../../features/tasks/operations/stop.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine } from './action.ts';
import { howToUndo } from './hints.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const start = action('start', async (flags: RepoFlag & { fresh?: boolean }, word) =>
  changedTo(await startTask.run({ ...(await taskAt(flags, word)), fresh: flags.fresh }, THIS_PROCESS)),
);

export const stop = action('stop', async (flags: RepoFlag & { force?: boolean }, word) =>
  changedTo(await stopTask.run({ ...(await taskAt(flags, word)), force: flags.force }, THIS_PROCESS)),
);

export const merge = action('merge', async (flags: RepoFlag & { squash?: boolean }, word) =>
  changedTo(await mergeTask.run({ ...(await taskAt(flags, word)), squash: flags.squash }, THIS_PROCESS)),
);

export const remove = action('rm', async (flags: RepoFlag & { force?: boolean }, word) => {
  const request = { ...(await taskAt(flags, word)), force: flags.force };
  const { id, slug, kept, notes } = await removeTask.run(request, THIS_PROCESS);
  return oneLine(`${id} ${slug} Removed`, { id, slug, kept, notes: [...notes, howToUndo(kept)] }, true);
});

export const path = action('path', async (flags: RepoFlag, word) => {
  const { project_root: home, task } = await taskAt(flags, word);
  const folder = worktreeOf({ home, ...task });
  return oneLine(folder, { path: folder }, false);
});

export function changedTo(task: TaskOutcome): CommandResult {
  return oneLine(`${task.id} ${task.slug} ${statusName(task.status)}`, task, true);
}
