import type { Git } from '../git/git.ts';
import { filesOf, gapsIn, outdatedIn, treeOf } from '../git/merged.ts';
import { standInForBase } from '../git/squash.ts';
import { pathsChanged, type Step } from '../git/step.ts';
import { tryMerge } from '../git/trial.ts';
import { notMerged } from '../refusals/not-merged.ts';
import { isInHistory, lackingSinceMerge, latestMerge, squashedTip } from './merge-state.ts';
import type { Task } from './task.ts';

export interface Sides {
  /** The commit that holds all the task's work. */
  tip: string;
  /** Where the base branch is. */
  from: string;
  /** The latest commit that the two share. */
  fork: string;
}

/** The files that the base would have after the merge. It refuses unless they have all that is new in the task. */
export async function mergedTree(git: Git, task: Task, sides: Sides): Promise<string> {
  const { tip, from, fork } = sides;
  const earlier = await latestMerge(git, task, from);
  const squashed = earlier && (await squashedTip(git, earlier, from, tip));
  const ours = await standInForBase(git, { base: from, squashed: squashed ?? undefined });
  const tree = fork === from ? await treeOf(git, tip) : await cleanMerge(git, task, ours, tip);

  const work = { from: squashed ?? fork, to: tip };
  const outdated = await outdatedIn(git, tree, work);
  // Git merges later commits correctly, but an amend, a rebase or a sync can hide a change from it.
  const isFollowUp =
    earlier && (await git.contains(tip, earlier.tip)) && !(await isInHistory(git, tip, earlier.into));
  if (earlier && !isFollowUp) outdated.push(...(await lackingSinceMerge(git, task, tree, tip)));
  if (outdated.length > 0) {
    throw notMerged(task, 'outdatedInBase', { files: [...new Set(outdated)], hasBaseMoved: fork !== from });
  }
  const dropped = await droppedFiles(git, work, { from, to: tree });
  if (dropped.length > 0) throw notMerged(task, 'droppedByDriver', { files: dropped });
  return tree;
}

/** The files that the work changes and the merge leaves as they were, though they do not have that change. */
async function droppedFiles(git: Git, work: Step, merge: Step): Promise<string[]> {
  const changed = new Set(await pathsChanged(git, merge));
  return filesOf(await gapsIn(git, merge.to, work)).filter((file) => !changed.has(file));
}

async function cleanMerge(git: Git, task: Task, ours: string, tip: string): Promise<string> {
  const trial = await tryMerge(git, ours, tip);
  if (!trial) throw notMerged(task, 'gitTooOld');
  if (trial.conflicts.length > 0) throw notMerged(task, 'conflict', { files: trial.conflicts });
  return trial.tree;
}
