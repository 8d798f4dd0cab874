import { nameOf } from '../../../contract/tasks/tasks.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { refusal } from '../errors.ts';
import { localRef, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf } from '../git/links.ts';
import { describeOpenWork } from '../git/open-work.ts';
import { commitsMadeIn } from '../git/reflog.ts';
import { describeUncommitted } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import type { Task } from './task.ts';

export function notMerged(task: Task, reason: string): Error {
  const name = nameOf(task);
  return refusal('merge', `${name} was not merged: ${reason}`, `${name} cannot be merged: ${reason}`);
}

/** The commit that holds all the task's work, and no one else's. It refuses when there is none. */
export async function finishedWork(git: Git, task: Task): Promise<string> {
  const branch = branchOf(task);
  const tip = await git.commitOf(localRef(branch));
  if (!hasWorktree(task) || isUnfinished(task)) {
    if (tip) return tip;
    throw notMerged(task, `there is no branch ${branch}. Start the task first`);
  }

  const inside = git.at(worktreeOf(task));
  const openWork = await describeOpenWork(inside);
  if (openWork) throw notMerged(task, openWork);
  const edits = await describeUncommitted(inside);
  if (edits) throw notMerged(task, `it has ${edits}. Commit or discard them in ${inside.folder}`);

  const head = await inside.run('rev-parse', 'HEAD');
  if (head === tip) return head;
  if (tip && !(await git.contains(head, tip))) {
    throw notMerged(
      task,
      `its worktree has left ${branch}, and lacks some of its commits. Switch back in ${inside.folder}`,
    );
  }
  const visit = await describeVisit(inside, task);
  if (!visit) return head;
  const wayBack = `git switch ${tip ? '' : '-c '}${branch}`;
  throw notMerged(
    task,
    `${visit}. Run ${wayBack} in ${inside.folder}, and merge there what belongs to the task`,
  );
}

/** An agent may carry on in a branch of its own making. But it may also check out someone else's, only to read it. */
export async function describeVisit(inside: Git, task: Task): Promise<string | null> {
  const place = (await inside.run('branch', '--show-current')) || 'no branch';
  if (place === branchOf(task)) return null;
  const known = [localRef(branchOf(task)), ...(await tipsOfBase(inside, task.base_branch))];
  const beyond = await inside.lines('rev-list', '--ignore-missing', 'HEAD', '--not', ...known, '--');
  const own = await commitsMadeIn(inside, adminFolderOf(inside.folder) ?? inside.folder);
  const foreign = beyond.filter((commit) => !own.has(commit));
  if (foreign.length === 0) return null;
  return `its worktree is on ${place}, with ${plural(foreign.length, 'commit')} that git has no record of this task making`;
}
