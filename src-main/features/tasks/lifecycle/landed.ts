import { tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { commitsMadeIn } from '../git/reflog.ts';
import { adminFolderOfTask } from '../worktrees/discard.ts';
import { ownTips } from '../worktrees/risks.ts';
import { mergeStateIn } from './merge-state.ts';
import { gitFor, type Task } from './task.ts';

/** Whether the task did some work, and its base has all of it, however it got there: by a forge's squash, for one. */
export async function hasLanded(task: Task): Promise<boolean> {
  const git = gitFor(task);
  const bases = await tipsOfBase(git, task.base_branch);
  const tips = await ownTips(git, task);
  if (bases.length === 0 || !(await didWork(git, task, tips, bases))) return false;
  for (const tip of tips) {
    if ((await mergeStateIn(git, task, bases, tip)) !== 'merged') return false;
  }
  return true;
}

/** A task that has only followed its base has moved too, and has made nothing. */
async function didWork(git: Git, task: Task, tips: string[], bases: string[]): Promise<boolean> {
  if (tips.length === 0) return false;
  if ((await git.count('--no-merges', ...tips, '--not', ...bases)) > 0) return true;
  const adminFolder = adminFolderOfTask(task);
  const made = adminFolder ? [...(await commitsMadeIn(git, adminFolder))] : [];
  for (const commit of made.reverse()) {
    for (const tip of tips) if (await git.contains(tip, commit)) return true;
  }
  return false;
}
