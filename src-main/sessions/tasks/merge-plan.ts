import { existsSync } from 'node:fs';
import type { MergePreview } from '../../contract/sessions/changes.ts';
import { nameOf } from '../../contract/sessions/tasks.ts';
import { refusal } from '../errors.ts';
import { checkoutsOn, localRef, tipOfBase } from '../git/branches.ts';
import { editsInTheWay, locksIn, pathsChanged, type Step } from '../git/fast-forward.ts';
import type { Git } from '../git/git.ts';
import { isMergedInto, mergeBase, treeOf, tryMerge } from '../git/merged.ts';
import { describeUncommitted, nameFiles } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { hasWorktree, relink } from '../worktrees/relink.ts';
import { readRecord } from './record.ts';
import { gitFor, type Task } from './task.ts';

export interface MergePlan {
  /** The commit that holds all the task's work. */
  tip: string;
  /** Where the base branch is. */
  from: string;
  fork: string;
  /** The files that the base would then have. Null when it has had all the work already. */
  tree: string | null;
}

/** Works in the object store alone, and refuses what could not be merged. */
export async function planMerge(git: Git, task: Task): Promise<MergePlan> {
  const tip = await finishedWork(git, task);
  const from = await tipOfBase(git, task.base_branch);
  const fork = await mergeBase(git, from, tip);
  if (await isMergedInto(git, from, tip)) {
    if (tip === readRecord(task).base_commit) throw notMerged(task, 'it has no commits');
    return { tip, from, fork, tree: null };
  }
  const tree = fork === from ? await treeOf(git, tip) : await mergedTree(git, task, from, tip);
  return { tip, from, fork, tree };
}

/** What a merge would bring, or its refusal. The agent may still run, and need not be stopped for nothing. */
export async function previewMerge(task: Task, env?: NodeJS.ProcessEnv): Promise<MergePreview> {
  const git = gitFor(task, env);
  const { making, merging } = readRecord(task);
  if (!making) await relink(git, task);
  const { tip, from, tree } = await planMerge(git, task);
  if (tree === null) return { tip, commits: 0, files: 0 };

  const step = { from, to: tree };
  const checkout = await checkoutOfBase(git, task);
  // What an interrupted merge left there is not in the way, since the next one undoes it.
  if (checkout && !merging) await refuseIfInTheWay(checkout, task, step);
  const files = await pathsChanged(git, step);
  return { tip, commits: await git.count(`${from}..${tip}`), files: files.length };
}

/** Git in the checkout that is on the base branch, if there is one. */
export async function checkoutOfBase(git: Git, task: Task): Promise<Git | null> {
  const folder = (await checkoutsOn(git, task.base_branch)).find(existsSync);
  return folder ? git.at(folder) : null;
}

export async function refuseIfInTheWay(checkout: Git, task: Task, step: Step): Promise<void> {
  const [lock] = locksIn(checkout);
  if (lock) {
    throw notMerged(task, `git is locked by ${lock}. If no git is running, delete that file, and try again`);
  }
  if (await checkout.commitOf('MERGE_HEAD')) {
    throw notMerged(task, `another merge is under way in ${checkout.folder}. Finish or abort it`);
  }
  const edits = await editsInTheWay(checkout, step);
  if (edits.length === 0) return;
  throw notMerged(
    task,
    `it would overwrite your changes to ${nameFiles(edits)} in ${checkout.folder}. Commit, stash or move them`,
  );
}

export function notMerged(task: Task, reason: string): Error {
  const name = nameOf(task);
  return refusal('merge', `${name} was not merged: ${reason}`, `${name} cannot be merged: ${reason}`);
}

async function finishedWork(git: Git, task: Task): Promise<string> {
  const branch = branchOf(task);
  const tip = await git.commitOf(localRef(branch));
  if (!hasWorktree(task) || isUnfinished(task)) {
    if (tip) return tip;
    throw notMerged(task, `there is no branch ${branch}. Start the task first`);
  }

  const inside = git.at(worktreeOf(task));
  const edits = await describeUncommitted(inside);
  if (edits) throw notMerged(task, `it has ${edits}. Commit or discard them in ${inside.folder}`);
  // An agent may make a branch of its own, and carry on there.
  const head = await inside.run('rev-parse', 'HEAD');
  if (!tip || (await git.contains(head, tip))) return head;
  throw notMerged(
    task,
    `its worktree has left ${branch}, and lacks some of its commits. Finish any rebase, or switch back, in ${inside.folder}`,
  );
}

async function mergedTree(git: Git, task: Task, from: string, tip: string): Promise<string> {
  const trial = await tryMerge(git, from, tip);
  if (trial !== 'unsupported' && 'tree' in trial) return trial.tree;
  const remedy = `Merge ${task.base_branch} into the task, in ${worktreeOf(task)}, or ask its agent to`;
  if (trial === 'unsupported') {
    throw notMerged(
      task,
      `${task.base_branch} has moved on, and a trial merge needs git 2.38 or later. ${remedy}`,
    );
  }
  throw notMerged(task, `it conflicts with ${task.base_branch} in ${nameFiles(trial.conflicts)}. ${remedy}`);
}
