import { statusName, type TaskOutcome } from '../../../../contract/tasks/tasks.ts';
import { changeTask } from '../../../../features/tasks/client/changing.ts';
import { worktreeOf } from '../../../../features/tasks/layout.ts';
import type { CommandResult } from '../../command-result.ts';
import { action, oneLine } from './action.ts';
import { howToUndo } from './hints.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const start = action('start', async (flags: RepoFlag & { fresh?: boolean }, word) =>
  changedTo(await changeTask('task.start', { ...(await taskAt(flags, word)), fresh: flags.fresh })),
);

export const stop = action('stop', async (flags: RepoFlag & { force?: boolean }, word) =>
  changedTo(await changeTask('task.stop', { ...(await taskAt(flags, word)), force: flags.force })),
);

export const merge = action('merge', async (flags: RepoFlag & { squash?: boolean }, word) =>
  changedTo(await changeTask('task.merge', { ...(await taskAt(flags, word)), squash: flags.squash })),
);

export const remove = action('rm', async (flags: RepoFlag & { force?: boolean }, word) => {
  const { id, slug, kept, notes } = await changeTask('task.remove', {
    ...(await taskAt(flags, word)),
    force: flags.force,
  });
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
