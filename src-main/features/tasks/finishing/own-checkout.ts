import { nameOf } from '../../../contract/tasks/tasks.ts';
import type { Git } from '../git/git.ts';
import { openCommandIn } from '../git/open-work.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { foreignCommitsIn } from '../lifecycle/finished-work.ts';
import { gitFor, type Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { refuseWithoutWorktree } from '../worktrees/visit.ts';

/** Git in the task's worktree, once that is whole and is on the task's own work. */
export async function openOwnCheckout(
  task: Task,
  env?: NodeJS.ProcessEnv,
): Promise<{ inside: Git; notes: string[] }> {
  const git = gitFor(task, env);
  const notes = await settleWorktree(git, task);
  await refuseWithoutWorktree(task);
  const inside = git.at(worktreeOf(task));
  // A rebase passes through commits of the base, on no branch.
  const isRebasing = openCommandIn(inside.folder) === 'rebase';
  if (!isRebasing) await refuseIfElsewhere(inside, task);
  return { inside, notes };
}

/** An agent may have checked out its base, or another's branch, to read it. */
async function refuseIfElsewhere(inside: Git, task: Task): Promise<void> {
  const name = await inside.run('branch', '--show-current');
  if (name !== task.base_branch && !(await foreignCommitsIn(inside, task))) return;
  throw refusal('onOtherBranch', {
    task: nameOf(task),
    name,
    branch: branchOf(task),
    worktree: inside.folder,
  });
}
