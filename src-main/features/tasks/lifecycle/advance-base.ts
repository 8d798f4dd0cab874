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
import { notMerged } from '../refusals/not-merged.ts';
import { emptyTrash, newTrashFolder } from '../worktrees/discard.ts';
import { checkoutOfBase, refuseIfInTheWay, refuseIfLocked } from './merge-plan.ts';
import { readRecord, updateRecord } from './record.ts';
import type { Task } from './task.ts';

/** Git's advice to finish the merge by hand, which is wrong once Honk has undone that merge. */
const STALE_ADVICE = / ?(Not committing merge|Automatic merge failed);.*$/;

/** `tip` is the commit that is merged. */
type MergeStep = Step & { tip: string };

/** Has git merge `tip` into the base. When this throws, the base has not moved. */
export async function advanceBase(git: Git, task: Task, step: MergeStep, commit: Commit): Promise<void> {
  const checkout = await checkoutOfBase(git, task);
  if (checkout) {
    await refuseIfInTheWay(checkout, task, step);
    return mergeIn(checkout, task, step, commit);
  }

  await claimBranch(git, task, step.from);
  const { home, repository, base_branch: base } = task;
  try {
    const main = git.at(repository.root);
    const spare = await makeSpareCheckout(main, newTrashFolder(home), gitFolderOf(repository), base);
    refuseIfLocked(spare, task);
    await mergeIn(spare, task, step, commit, true);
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
  step: MergeStep,
  commit: Commit,
  isInSpareCheckout = false,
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
    throw notMerged(task, 'halfUndone', { folder: checkout.folder, cause: errorMessage(failure) });
  });
  updateRecord(task, { merging: undefined });

  if (complaint === null) return;
  // A git that is killed after its commit has still merged.
  const hasArrived =
    (await tipOfBase(checkout, task.base_branch)) !== step.from && (await isMade(checkout, step));
  if (hasArrived) return;
  const cause = complaint.replace(STALE_ADVICE, '').replace(/[.:]$/, '');
  throw notMerged(task, 'gitRefused', { cause, hooks, isInSpareCheckout, files: edited, folder: asideIn });
}

async function isMade(checkout: Git, { to }: Step): Promise<boolean> {
  return (await checkout.ask('diff-tree', '--quiet', 'HEAD', to)) !== null;
}

/** Unlike update-ref, a fetch refuses a branch that a rebase or a bisect is using. It also makes one that only `origin` had. */
async function claimBranch(git: Git, task: Task, commit: string): Promise<void> {
  const flags = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules'];
  await git.run('fetch', ...flags, '.', `${commit}:${localRef(task.base_branch)}`).catch((error: unknown) => {
    throw notMerged(task, 'baseInUse', { cause: errorMessage(error) });
  });
}

function newAsideFolder({ repository }: Task): string {
  const time = new Date().toISOString().replaceAll(':', '');
  return path.join(gitFolderOf(repository), 'agency', 'set-aside', time);
}
