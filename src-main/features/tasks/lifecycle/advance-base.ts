import { existsSync } from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { logFailure } from '../../../system/log.ts';
import { localRef, tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { stagedSince } from '../git/half-step.ts';
import { GUARDS, installedHooks } from '../git/hooks.ts';
import { gitFolderOf } from '../git/repository.ts';
import { awaitMerge, runMerge, stoppedAtCommit, tidyAfterMerge, type Commit } from '../git/run-merge.ts';
import { makeSpareCheckout } from '../git/spare-checkout.ts';
import type { Step } from '../git/step.ts';
import { nameFiles } from '../git/working-files.ts';
import { emptyTrash, newTrashFolder } from '../worktrees/discard.ts';
import { notMerged } from './finished-work.ts';
import { checkoutOfBase, refuseIfInTheWay, refuseIfLocked } from './merge-plan.ts';
import { readRecord, updateRecord } from './record.ts';
import type { Task } from './task.ts';

/** By the time that a person reads git's complaint, this part of it no longer holds. */
const STALE_ADVICE = / ?(Not committing merge|Automatic merge failed);.*$/;

/** Has git merge `tip` into the base. When this throws, the base has not moved. */
export async function advanceBase(
  git: Git,
  task: Task,
  step: Step & { tip: string },
  commit: Commit,
): Promise<void> {
  const checkout = await checkoutOfBase(git, task);
  if (checkout) {
    await refuseIfInTheWay(checkout, task, step);
    return mergeIn(checkout, task, step, commit);
  }

  await claimBranch(git, task, step.from);
  const place = { folder: newTrashFolder(task.home), gitFolder: gitFolderOf(task.repository) };
  try {
    const spare = await makeSpareCheckout(git.at(task.repository.root), {
      ...place,
      branch: task.base_branch,
    });
    refuseIfLocked(spare, task);
    const advice = `They ran in a spare checkout, without your ignored files. If they need those, check out ${task.base_branch}`;
    await mergeIn(spare, task, step, commit, advice);
  } finally {
    for (const note of await emptyTrash(task.home)) logFailure('could not tidy up after a merge', note);
  }
}

/** Undoes what an interrupted merge left in the checkout of the base branch. */
export async function settleMerge(git: Git, task: Task): Promise<void> {
  const { merging } = readRecord(task);
  if (!merging) return;
  if (existsSync(path.join(merging.checkout, '.git'))) {
    const checkout = git.at(merging.checkout);
    await awaitMerge(checkout, merging);
    await tidyAfterMerge(checkout, merging);
  }
  updateRecord(task, { merging: undefined });
}

async function mergeIn(
  checkout: Git,
  task: Task,
  step: Step & { tip: string },
  commit: Commit,
  adviceOnHooks?: string,
): Promise<void> {
  const merging = { ...step, has_own_index: (await stagedSince(checkout, 'HEAD')).length > 0 };
  updateRecord(task, { merging: { checkout: checkout.folder, ...merging } });

  const complaint = await runMerge(checkout, merging, commit).then(() => null, errorMessage);
  if (complaint !== null) await awaitMerge(checkout, merging);
  const guards = stoppedAtCommit(checkout) ? GUARDS[commit.squash ? 'squash' : 'merge'] : [];
  const hooks = await installedHooks(checkout, guards);
  // A hook that formats may have rewritten the task's files before it refused them.
  const asideIn = hooks.length > 0 ? newAsideFolder(task) : undefined;
  const edited = await tidyAfterMerge(checkout, merging, asideIn).catch((failure: unknown) => {
    const damage = `some files in ${checkout.folder} could not be put back (${errorMessage(failure)})`;
    throw notMerged(
      task,
      `git failed part of the way, and ${damage}. Mend that, and merge again to restore them`,
    );
  });
  updateRecord(task, { merging: undefined });

  if (complaint === null) return;
  // A git that is killed after its commit has still merged.
  const hasArrived =
    (await tipOfBase(checkout, task.base_branch)) !== step.from && (await isMade(checkout, step));
  if (hasArrived) return;
  const sentences = [complaint.replace(STALE_ADVICE, '').replace(/[.:]$/, '')];
  if (hooks.length > 0) {
    sentences.push(`The repository checks this commit with its hooks (${hooks.join(', ')})`);
  }
  if (hooks.includes('commit-msg')) sentences.push('Its subject comes from the title in the task’s file');
  if (hooks.length > 0 && adviceOnHooks) sentences.push(adviceOnHooks);
  if (asideIn && edited.length > 0) {
    sentences.push(`What was made of ${nameFiles(edited)} meanwhile is kept in ${asideIn}`);
  }
  throw notMerged(task, sentences.join('. '));
}

async function isMade(checkout: Git, { to }: Step): Promise<boolean> {
  return (await checkout.ask('diff-tree', '--quiet', 'HEAD', to)) !== null;
}

/** Unlike update-ref, a fetch refuses a branch that a rebase or a bisect is using. It also makes one that only `origin` had. */
async function claimBranch(git: Git, task: Task, commit: string): Promise<void> {
  const flags = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules'];
  await git.run('fetch', ...flags, '.', `${commit}:${localRef(task.base_branch)}`).catch((error: unknown) => {
    const remedy = 'If it is in a rebase or a bisect, finish that first';
    throw notMerged(task, `${task.base_branch} could not be moved (${errorMessage(error)}). ${remedy}`);
  });
}

function newAsideFolder({ repository }: Task): string {
  return path.join(
    gitFolderOf(repository),
    'agency',
    'set-aside',
    new Date().toISOString().replaceAll(':', ''),
  );
}
