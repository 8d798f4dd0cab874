import { nameFiles } from '../../../contract/tasks/changes.ts';
import { localRef, tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { pathsChanged } from '../git/step.ts';
import { branchOf } from '../layout.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { leftoverFacts, withoutKept, type TaskLeftovers } from '../processes/leftovers.ts';
import { notMerged } from '../refusals/not-merged.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { submoduleWorkAtRisk } from '../worktrees/risks.ts';
import { advanceBase, settleMerge } from './advance-base.ts';
import { newCommits, planMerge, previewMerge } from './merge-plan.ts';
import { gapsSinceMerge, latestMerge } from './merge-state.ts';
import type { Sides } from './merged-tree.ts';
import { updateRecord } from './record.ts';
import { gitFor, writeStatus, type Task } from './task.ts';

type Plan = Sides & { tree: string };

export interface Merge {
  squash?: boolean | null;
  /** The commit that a person was shown. With it, no other is merged. */
  tip?: string | null;
  /** Whether its agent has a session. */
  isRunning: boolean;
  leftovers: TaskLeftovers;
  /** The caller's, which says who commits, and how a commit is signed. */
  env?: NodeJS.ProcessEnv;
}

/** The result is worked out in the object store first, so that a refusal changes nothing. Returns notes. */
export async function mergeIntoBase(task: Task, merge: Merge): Promise<string[]> {
  const git = gitFor(task, merge.env);
  await refuseIfBusy(task, merge);
  await settleMerge(git, task);
  const notes = await settleWorktree(git, task);
  if (merge.leftovers.isToEnd) notes.push(...(await endLeftovers(task, merge)));
  const { tree, ...sides } = await planMerge(git, task);
  if (merge.tip && merge.tip !== sides.tip) throw notMerged(task, 'tipChanged');

  if (tree === null) {
    notes.push(`${task.base_branch} had already been given its work, so no commit was made.`);
  } else notes.push(...(await bringWork(git, task, { ...sides, tree }, merge.squash ?? false)));
  const into = await tipOfBase(git, task.base_branch);
  const hasLeftBase = sides.fork !== sides.tip;
  updateRecord(task, { merged: { tip: sides.tip, into }, ...(hasLeftBase && { base_commit: sides.fork }) });
  writeStatus(task, 'merged');
  return [...notes, ...(await notesOnWhatWentIn(git, task, sides.tip))];
}

/** Returns notes. */
async function bringWork(git: Git, task: Task, plan: Plan, squash: boolean): Promise<string[]> {
  const { from, fork, tip, tree } = plan;
  if (squash || fork !== from) await refuseIfCannotCommit(git, task, squash);
  const notes = await notesOnUndoneWork(git, task, plan);
  const message = await messageFor(git, task, plan, squash);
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

async function refuseIfBusy(task: Task, { isRunning, leftovers }: Merge): Promise<void> {
  if (isRunning || (await markedAgent(task)) !== null) throw notMerged(task, 'agentRunning');
  const staying = withoutKept(await leftovers.staying());
  if (staying.length > 0) throw notMerged(task, 'leftovers', leftoverFacts(staying));
}

/** Nothing is ended for a merge that is going to be refused. Returns notes. */
async function endLeftovers(task: Task, merge: Merge): Promise<string[]> {
  const { leftovers } = merge;
  const git = gitFor(task, merge.env);
  const { tip, commits } = await previewMerge(task, merge.env);
  if (merge.tip && merge.tip !== tip) throw notMerged(task, 'tipChanged');
  const isBehind = (await git.count(localRef(task.base_branch), `^${tip}`)) > 0;
  if (commits > 0 && (merge.squash || isBehind)) await refuseIfCannotCommit(git, task, merge.squash ?? false);

  const survivors = withoutKept(await leftovers.tidy());
  if (survivors.length > 0) throw notMerged(task, 'leftoversSurvived', leftoverFacts(survivors));
  return leftovers.notes;
}

async function refuseIfCannotCommit(git: Git, task: Task, squash: boolean): Promise<void> {
  const { exitCode } = await git.start(['var', 'GIT_COMMITTER_IDENT']);
  if (exitCode) throw notMerged(task, 'noIdentity');
  if (!squash && (await git.ask('config', 'merge.ff')) === 'only') throw notMerged(task, 'onlyFastForward');
}

async function messageFor(git: Git, task: Task, sides: Sides, squash: boolean): Promise<string> {
  const format = ['--reverse', '--no-merges', '--no-show-signature', '--format=* %s'];
  const subjects = await git.run('log', ...format, ...(await newCommits(git, task, sides)), '--');
  const subject = squash ? task.title : `Merge ${branchOf(task)}: ${task.title}`;
  return `${subject}\n\n${subjects}\n`;
}
