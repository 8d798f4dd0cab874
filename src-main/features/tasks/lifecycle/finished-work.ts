import { localRef, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf } from '../git/links.ts';
import { findOpenWork } from '../git/open-work.ts';
import { commitsMadeIn } from '../git/reflog.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import type { Facts } from '../refusals/facts.ts';
import { notMerged } from '../refusals/not-merged.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import type { Task } from './task.ts';

/** The commit that holds all the task's work, and no one else's. It refuses when there is none. */
export async function finishedWork(git: Git, task: Task): Promise<string> {
  if (hasWorktree(task) && !isUnfinished(task)) {
    const inside = git.at(worktreeOf(task));
    const openWork = await findOpenWork(inside);
    if (openWork) throw notMerged(task, 'workIsOpen', openWork);
    const files = await uncommittedFiles(inside);
    if (files.length > 0) throw notMerged(task, 'changedMeanwhile', { files });
  }
  return committedWork(git, task);
}

/** The same, whatever is uncommitted beside it. */
export async function committedWork(git: Git, task: Task): Promise<string> {
  const tip = await git.commitOf(localRef(branchOf(task)));
  if (!hasWorktree(task) || isUnfinished(task)) {
    if (tip) return tip;
    throw notMerged(task, 'neverStarted');
  }

  const inside = git.at(worktreeOf(task));
  const head = await inside.run('rev-parse', 'HEAD');
  if (head === tip) return head;
  if (tip && !(await git.contains(head, tip))) throw notMerged(task, 'leftBranch');
  const foreign = await foreignCommitsIn(inside, task);
  if (foreign) throw notMerged(task, 'foreignCommits', { ...foreign, hasBranch: tip !== null });
  return head;
}

/** Commits in the worktree that the task did not make, as when its agent checked out another's branch to read it. */
export async function foreignCommitsIn(inside: Git, task: Task): Promise<Facts<'name' | 'count'> | null> {
  const name = await inside.run('branch', '--show-current');
  if (name === branchOf(task)) return null;
  const known = [localRef(branchOf(task)), ...(await tipsOfBase(inside, task.base_branch))];
  const beyond = await inside.lines('rev-list', '--ignore-missing', 'HEAD', '--not', ...known, '--');
  const own = await commitsMadeIn(inside, adminFolderOf(inside.folder) ?? inside.folder);
  const foreign = beyond.filter((commit) => !own.has(commit));
  return foreign.length > 0 ? { name, count: foreign.length } : null;
}
