import { existsSync } from 'node:fs';
import { KIB } from '../../../contract/units.ts';
import { checkoutsOn, tipOfBase } from '../git/branches.ts';
import { filesWithNewMarkers } from '../git/conflict-markers.ts';
import type { Git } from '../git/git.ts';
import { filesOf, mergeBase } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { editsInTheWay, locksIn, roomLacking, type Step } from '../git/step.ts';
import { worktreeOf } from '../layout.ts';
import { notMerged, Obstacles } from '../refusals/not-merged.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { gapsSinceMerge, latestMerge } from './merge-state.ts';
import { mergedTree, type Sides } from './merged-tree.ts';
import { readRecord } from './record.ts';
import { type Task } from './task.ts';

export interface MergePlan extends Sides {
  /** The files that the base would then have. Null when it has all the work already. */
  tree: string | null;
}

/** Works in the object store alone, and refuses what could not be merged. */
export async function planMerge(git: Git, task: Task, tip: string): Promise<MergePlan> {
  const from = await tipOfBase(git, task.base_branch);
  const sides = { tip, from, fork: await mergeBase(git, from, tip) };
  const gaps = await gapsSinceMerge(git, task, from, tip);
  if (gaps) {
    if (tip === readRecord(task).base_commit) throw notMerged(task, 'noCommits');
    const files = filesOf(gaps);
    // Bringing the same work again would overrule whoever changed it.
    if (files.length > 0) {
      throw notMerged(task, 'changedInBase', { files, isUndone: gaps.differing.length === 0 });
    }
    return { ...sides, tree: null };
  }

  const tree = await mergedTree(git, task, sides);
  await refuseIfMarked(git, task, { from, to: tree });
  return { ...sides, tree };
}

/** The revisions that name the commits which the base has not been given. */
export async function newCommits(git: Git, task: Task, { from, tip }: Sides): Promise<string[]> {
  const earlier = await latestMerge(git, task, from);
  return [tip, `^${from}`, ...(earlier ? [`^${earlier.tip}`] : [])];
}

/** Git in the checkout that is on the base branch, if there is one. */
export async function checkoutOfBase(git: Git, task: Task): Promise<Git | null> {
  const folder = (await checkoutsOn(git, task.base_branch)).find(existsSync);
  return folder ? git.at(folder) : null;
}

export function refuseIfLocked(checkout: Git, task: Task): void {
  const [file] = locksIn(checkout);
  if (file) throw notMerged(task, 'locked', { file });
}

export async function refuseIfInTheWay(checkout: Git, task: Task, step: Step): Promise<void> {
  refuseIfLocked(checkout, task);
  const openWork = await findOpenWork(checkout);
  if (openWork) throw notMerged(task, 'openWork', openWork);
  const files = await editsInTheWay(checkout, step);
  if (files.length > 0) throw notMerged(task, 'editsInTheWay', { files, folder: checkout.folder });
  const kib = Math.ceil((await roomLacking(checkout, step)) / KIB);
  if (kib > 0) throw notMerged(task, 'diskTooFull', { kib, folder: checkout.folder });
}

async function refuseIfMarked(git: Git, task: Task, step: Step): Promise<void> {
  // The task's own attributes count, so that it can declare the markers that it means.
  const inside = hasWorktree(task) ? git.at(worktreeOf(task)) : git;
  const files = await filesWithNewMarkers(inside, step);
  if (files.length > 0) throw notMerged(task, 'conflictMarkers', { files });
}

/** `isMergeCommit` is false for a squash, and for the commit of the task's own work. */
export async function refuseIfCannotCommit(git: Git, task: Task, isMergeCommit: boolean): Promise<void> {
  const obstacles = new Obstacles(task);
  if (!(await git.hasIdentity())) obstacles.add('noIdentity');
  if (isMergeCommit && (await git.ask('config', 'merge.ff')) === 'only') obstacles.add('onlyFastForward');
  obstacles.refuseIfAny();
}

/** Git would refuse it too, but only after the agent has been stopped. */
export async function refuseIfUnsigned(git: Git, task: Task, tip: string): Promise<void> {
  if (!(await git.isOn('merge.verifySignatures'))) return;
  const [headers = ''] = (await git.run('cat-file', 'commit', tip)).split('\n\n');
  if (!/^gpgsig/m.test(headers)) throw notMerged(task, 'unsigned');
}
