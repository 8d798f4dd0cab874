import { existsSync } from 'node:fs';
import { nameOf } from '../../contract/sessions/tasks.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { refusal } from '../errors.ts';
import { checkoutsOn, localRef, tipOfBase } from '../git/branches.ts';
import { editsInTheWay, fastForward, locksIn, undoHalfStep, type Step } from '../git/fast-forward.ts';
import type { Git } from '../git/git.ts';
import { isMergedInto, mergeBase, treeOf, tryMerge } from '../git/merged.ts';
import { uncommitted } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { describeLeftovers, findLeftovers } from '../processes/leftovers.ts';
import { settleWorktree } from '../worktrees/checkout.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { readRecord, updateRecord } from './record.ts';
import { writeStatus } from './task-file.ts';
import { gitFor, type Task } from './task.ts';

/** Enough to see what kind of files they are, in a message of a line or two. */
const MAX_FILES_NAMED = 5;

export interface Merge {
  squash?: boolean | null;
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
  const tip = await finishedWork(git, task);
  const from = await tipOfBase(git, task.base_branch);
  const fork = await mergeBase(git, from, tip);

  if (await isMergedInto(git, from, tip)) {
    refuseIfNothingWasMade(task, tip);
    notes.push(`Its work was already in ${task.base_branch}.`);
  } else {
    updateRecord(task, { base_commit: fork });
    const to = await makeResult(git, task, { from, tip, fork }, merge.squash ?? false);
    await advanceBase(git, task, { from, to });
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

/** The commit that holds all its work. */
async function finishedWork(git: Git, task: Task): Promise<string> {
  const branch = branchOf(task);
  const tip = await git.commitOf(localRef(branch));
  if (!hasWorktree(task)) {
    if (tip) return tip;
    throw notMerged(task, `there is no branch ${branch}. Start the task first`);
  }

  const inside = git.at(worktreeOf(task));
  const edits = (await uncommitted(inside)).map((edit) => edit.path);
  if (edits.length > 0) {
    throw notMerged(
      task,
      `it has uncommitted changes to ${nameFiles(edits)}. Commit or discard them in ${inside.folder}`,
    );
  }
  // An agent may make a branch of its own, and carry on there.
  const head = await inside.run('rev-parse', 'HEAD');
  if (!tip || (await git.contains(head, tip))) return head;
  throw notMerged(
    task,
    `its worktree has left ${branch}, and lacks some of its commits. Finish any rebase, or switch back, in ${inside.folder}`,
  );
}

function refuseIfNothingWasMade(task: Task, tip: string): void {
  if (tip === readRecord(task).base_commit) throw notMerged(task, 'it has no commits');
}

async function makeResult(
  git: Git,
  task: Task,
  { from, tip, fork }: Record<'from' | 'tip' | 'fork', string>,
  squash: boolean,
): Promise<string> {
  const isAhead = fork === from;
  if (isAhead && !squash) return tip;
  const tree = isAhead ? await treeOf(git, tip) : await mergedTree(git, task, from, tip);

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

async function refuseIfNameless(git: Git, task: Task): Promise<void> {
  const { exitCode } = await git.start(['var', 'GIT_COMMITTER_IDENT']);
  if (exitCode) {
    throw notMerged(task, 'git does not know who commits. Set user.name and user.email with git config');
  }
}

async function advanceBase(git: Git, task: Task, step: Step): Promise<void> {
  const checkout = (await checkoutsOn(git, task.base_branch)).find(existsSync);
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

  const there = git.at(checkout);
  const [lock] = locksIn(there);
  if (lock) {
    throw notMerged(task, `git is locked by ${lock}. If no git is running, delete that file, and try again`);
  }
  const edits = await editsInTheWay(there, step);
  if (edits.length > 0) {
    throw notMerged(
      task,
      `it would overwrite your changes to ${nameFiles(edits)} in ${checkout}. Commit, stash or move them`,
    );
  }

  updateRecord(task, { merging: { checkout, ...step } });
  try {
    await fastForward(there, step);
    updateRecord(task, { merging: undefined });
  } catch (error) {
    await settleMerge(git, task);
    const hasArrived = await there.contains('HEAD', step.to);
    if (!hasArrived) throw notMerged(task, errorMessage(error));
  }
}

function nameFiles(files: string[]): string {
  const named = files.slice(0, MAX_FILES_NAMED).join(', ');
  return files.length > MAX_FILES_NAMED ? `${named} and ${files.length - MAX_FILES_NAMED} more` : named;
}

function notMerged(task: Task, reason: string): Error {
  return refusal('merge', `${nameOf(task)} was not merged: ${reason}`);
}
