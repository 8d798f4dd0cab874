import { nameFiles } from '../../../contract/tasks/changes.ts';
import { localRef, tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { pathsChanged } from '../git/step.ts';
import { branchOf } from '../layout.ts';
import { notMerged } from '../refusals/not-merged.ts';
import { submoduleWorkAtRisk } from '../worktrees/risks.ts';
import { advanceBase } from './advance-base.ts';
import { mergeMessage } from './commit-messages.ts';
import { finishedWork } from './finished-work.ts';
import { newCommits, planMerge } from './merge-plan.ts';
import { gapsSinceMerge, latestMerge } from './merge-state.ts';
import type { Sides } from './merged-tree.ts';
import { updateRecord } from './record.ts';
import { gitFor, writeStatus, type Task } from './task.ts';

type Plan = Sides & { tree: string };

export interface Merge {
  squash?: boolean | null;
  /** The commit that was checked. No other is merged. */
  tip: string;
  /** For the squash or the merge commit, if one is made. */
  message: string | null;
  /** The caller's, which says who commits, and how a commit is signed. */
  env?: NodeJS.ProcessEnv;
}

/** The result is worked out in the object store first, so that a refusal changes nothing. Returns notes. */
export async function mergeIntoBase(task: Task, merge: Merge): Promise<string[]> {
  const git = gitFor(task, merge.env);
  if ((await finishedWork(git, task)) !== merge.tip) throw notMerged(task, 'tipChanged');
  const { tree, ...sides } = await planMerge(git, task, merge.tip);
  const notes: string[] = [];

  if (tree === null) {
    notes.push(`${task.base_branch} had already been given its work, so no commit was made.`);
  } else notes.push(...(await bringWork(git, task, { ...sides, tree }, merge)));
  const into = await tipOfBase(git, task.base_branch);
  const hasLeftBase = sides.fork !== sides.tip;
  updateRecord(task, { merged: { tip: sides.tip, into }, ...(hasLeftBase && { base_commit: sides.fork }) });
  writeStatus(task, 'merged');
  return [...notes, ...(await notesOnWhatWentIn(git, task, sides.tip))];
}

/** Returns notes. */
async function bringWork(git: Git, task: Task, plan: Plan, merge: Merge): Promise<string[]> {
  const { from, tip, tree } = plan;
  const squash = merge.squash ?? false;
  const notes = await notesOnUndoneWork(git, task, plan);
  const message = merge.message ?? (await mergeMessage(git, task, await newCommits(git, task, plan)));
  await advanceBase(git, task, { from, to: tree, tip }, { squash, message });
  await refuseIfLeftOut(git, task, plan);
  return notes;
}

/** For a task whose earlier work the base has reverted. */
async function notesOnUndoneWork(git: Git, task: Task, { from, tree }: Plan): Promise<string[]> {
  const earlier = await latestMerge(git, task, from);
  const gaps = earlier && (await gapsSinceMerge(git, task, from, earlier.tip));
  if (!gaps) return [];
  const changedNow = new Set(await pathsChanged(git, { from, to: tree }));
  const staying = gaps.lacking.filter((file) => !changedNow.has(file));
  const touched = gaps.lacking.filter((file) => changedNow.has(file));
  const lead = `${task.base_branch} had undone its earlier work in`;
  const notes: string[] = [];
  if (staying.length > 0) notes.push(`${lead} ${nameFiles(staying)}, and that stays undone.`);
  if (touched.length > 0) {
    notes.push(`${lead} ${nameFiles(touched)}, and this merge may have brought that back.`);
  }
  return notes;
}

/** A hook, or a strategy in the branch's `mergeOptions`, can still drop files from the commit. */
async function refuseIfLeftOut(git: Git, task: Task, { from, tree }: Plan): Promise<void> {
  const changed = new Set(await pathsChanged(git, { from, to: await tipOfBase(git, task.base_branch) }));
  const files = (await pathsChanged(git, { from, to: tree })).filter((file) => !changed.has(file));
  if (files.length > 0) throw notMerged(task, 'leftOut', { files });
}

async function notesOnWhatWentIn(git: Git, task: Task, tip: string): Promise<string[]> {
  const notes: string[] = [];
  const branch = branchOf(task);
  if ((await git.commitOf(localRef(branch))) !== tip) {
    notes.push(`Its worktree had left ${branch}, so what it had checked out was merged: ${tip}.`);
  }
  // The base may now point at a submodule's commit that only this worktree has.
  const unshared = await submoduleWorkAtRisk(git, task);
  return [...notes, ...unshared.map((risk) => `${risk}. Push that work before you remove the task.`)];
}
