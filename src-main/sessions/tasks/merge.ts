import { existsSync } from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../contract/text/display-text.ts';
import { localRef } from '../git/branches.ts';
import { fastForward, undoHalfStep, type Step } from '../git/fast-forward.ts';
import type { Git } from '../git/git.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { describeLeftovers, findLeftovers } from '../processes/leftovers.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { nestedWorkAtRisk } from '../worktrees/risks.ts';
import { checkoutOfBase, notMerged, planMerge, refuseIfInTheWay, type MergePlan } from './merge-plan.ts';
import { readRecord, updateRecord } from './record.ts';
import { writeStatus } from './task-file.ts';
import { gitFor, type Task } from './task.ts';

export interface Merge {
  squash?: boolean | null;
  /** The commit that a person was shown. With it, no other is merged. */
  tip?: string | null;
  /** Whether its agent has a session. */
  isRunning: boolean;
  callerPid?: number | null;
  /** The caller's, which says who commits, and how a commit is signed. */
  env?: NodeJS.ProcessEnv;
}

/** The result is made in the object store first, so that a refusal changes nothing. Returns notes. */
export async function mergeTask(task: Task, merge: Merge): Promise<string[]> {
  const git = gitFor(task, merge.env);
  await refuseIfBusy(task, merge);
  await settleMerge(git, task);
  const notes = await settleWorktree(git, task);
  const { tree, ...plan } = await planMerge(git, task);
  if (merge.tip && merge.tip !== plan.tip) {
    throw notMerged(task, 'its commits have changed since you were asked. Look them over, and try again');
  }

  if (tree === null) {
    notes.push(`${task.base_branch} had already been given its work, so no commit was made.`);
  } else {
    updateRecord(task, { base_commit: plan.fork });
    const isFastForward = plan.fork === plan.from && !merge.squash;
    const to = isFastForward ? plan.tip : await commitResult(git, task, { ...plan, tree }, merge);
    await advanceBase(git, task, { from: plan.from, to });
  }
  writeStatus(task, 'merged');
  return [...notes, ...(await notesOnWhatWentIn(git, task, plan.tip))];
}

async function notesOnWhatWentIn(git: Git, task: Task, tip: string): Promise<string[]> {
  const notes: string[] = [];
  const branch = branchOf(task);
  if ((await git.commitOf(localRef(branch))) !== tip) {
    notes.push(`Its worktree had left ${branch}, so what it had checked out was merged: ${tip}.`);
  }
  // The base may now point at a submodule's commit that only this worktree has.
  const hasSubmodules = existsSync(path.join(worktreeOf(task), '.gitmodules'));
  const unshared = hasSubmodules ? await nestedWorkAtRisk(git, task) : [];
  return [...notes, ...unshared.map((risk) => `${risk}. Push that work before you remove the task.`)];
}

/** Undoes what an interrupted merge left in the checkout of the base branch. */
export async function settleMerge(git: Git, task: Task): Promise<void> {
  const { merging } = readRecord(task);
  if (!merging) return;
  if (existsSync(merging.checkout)) await undoHalfStep(git.at(merging.checkout), merging);
  updateRecord(task, { merging: undefined });
}

async function refuseIfBusy(task: Task, { isRunning, callerPid }: Merge): Promise<void> {
  if (isRunning || (await markedAgent(task)) !== null) {
    throw notMerged(task, 'its agent is running. Stop it first');
  }
  const leftovers = await findLeftovers(task, callerPid);
  if (leftovers.length > 0) {
    throw notMerged(
      task,
      `${describeLeftovers(leftovers)}. End ${leftovers.length === 1 ? 'it' : 'them'} first`,
    );
  }
}

async function commitResult(
  git: Git,
  task: Task,
  { from, tip, tree }: MergePlan & { tree: string },
  { squash }: Merge,
): Promise<string> {
  const subjects = await git.run(
    'log',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    '--format=* %s',
    `${from}..${tip}`,
  );
  const subject = squash ? task.title : `Merge ${branchOf(task)}: ${task.title}`;
  const parents = squash ? ['-p', from] : ['-p', from, '-p', tip];
  const isSigned = (await git.ask('config', '--type=bool', 'commit.gpgSign')) === 'true';
  const args = ['commit-tree', ...(isSigned ? ['-S'] : []), ...parents, tree];
  await refuseIfNameless(git, task);
  return (await git.output(args, { input: `${subject}\n\n${subjects}\n` })).trim();
}

async function refuseIfNameless(git: Git, task: Task): Promise<void> {
  const { exitCode } = await git.start(['var', 'GIT_COMMITTER_IDENT']);
  if (exitCode) {
    throw notMerged(task, 'git does not know who commits. Set user.name and user.email with git config');
  }
}

async function advanceBase(git: Git, task: Task, step: Step): Promise<void> {
  const checkout = await checkoutOfBase(git, task);
  if (!checkout) return moveBranch(git, task, step);

  await refuseIfInTheWay(checkout, task, step);
  updateRecord(task, { merging: { checkout: checkout.folder, ...step } });
  try {
    await fastForward(checkout, step);
    updateRecord(task, { merging: undefined });
  } catch (error) {
    await settleMerge(git, task).catch((failure: unknown) => {
      const damage = `some files in ${checkout.folder} could not be put back (${errorMessage(failure)})`;
      throw notMerged(
        task,
        `git failed part of the way, and ${damage}. Mend that, and merge again to restore them`,
      );
    });
    const hasArrived = await checkout.contains('HEAD', step.to);
    if (!hasArrived) throw notMerged(task, errorMessage(error));
  }
}

/** Unlike update-ref, a fetch refuses a branch that a rebase or a bisect is using. */
async function moveBranch(git: Git, task: Task, { to }: Step): Promise<void> {
  const flags = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules'];
  await git.run('fetch', ...flags, '.', `${to}:${localRef(task.base_branch)}`).catch((error: unknown) => {
    const remedy = 'If it is in a rebase or a bisect, finish that first';
    throw notMerged(task, `${task.base_branch} could not be moved (${errorMessage(error)}). ${remedy}`);
  });
}
