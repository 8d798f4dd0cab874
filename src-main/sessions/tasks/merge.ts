import { existsSync } from 'node:fs';
import { errorMessage } from '../../contract/text/display-text.ts';
import { localRef } from '../git/branches.ts';
import { fastForward, undoHalfStep, type Step } from '../git/fast-forward.ts';
import type { Git } from '../git/git.ts';
import { branchOf } from '../layout.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { describeLeftovers, findLeftovers } from '../processes/leftovers.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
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
    notes.push(`Its work was already in ${task.base_branch}.`);
  } else {
    updateRecord(task, { base_commit: plan.fork });
    const isFastForward = plan.fork === plan.from && !merge.squash;
    const to = isFastForward ? plan.tip : await commitResult(git, task, { ...plan, tree }, merge);
    await advanceBase(git, task, { from: plan.from, to });
  }
  writeStatus(task, 'merged');
  return notes;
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
  if (!checkout) {
    // Unlike update-ref, this refuses a branch that a rebase or a bisect is using.
    await git.run(
      'fetch',
      '--quiet',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '.',
      `${step.to}:${localRef(task.base_branch)}`,
    );
    return;
  }

  await refuseIfInTheWay(checkout, task, step);
  updateRecord(task, { merging: { checkout: checkout.folder, ...step } });
  try {
    await fastForward(checkout, step);
    updateRecord(task, { merging: undefined });
  } catch (error) {
    await settleMerge(git, task);
    const hasArrived = await checkout.contains('HEAD', step.to);
    if (!hasArrived) throw notMerged(task, errorMessage(error));
  }
}
