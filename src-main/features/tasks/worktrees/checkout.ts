import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import { namesIn } from '../../../system/files.ts';
import { logFailure } from '../../../system/log.ts';
import { headOf, localRef, refuseIfPrefixIsBranch, tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf, readGitFile, realPath } from '../git/links.ts';
import { gitFolderOf } from '../git/repository.ts';
import { differencesFrom } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { readRecord, setupMarkOf, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';
import { isRefusal, refusal } from '../refusals/refusal.ts';
import { bringBack } from '../removed/bring-back.ts';
import { adminFolderOfTask, discardWorktree, emptyTrash } from './discard.ts';
import { lockLinkedHomes } from './linked-homes.ts';
import { rebuildWorktree } from './rebuild.ts';
import { hasWorktree, relink } from './relink.ts';
import { settleSync } from './syncing.ts';

/** Git locks a worktree with this reason while it makes it. */
const LOCKED_WHILE_MAKING = 'initializing';

/** Makes the task's worktree and branch, or takes them up as they were left. Returns notes. */
export async function ensureWorktree(git: Git, task: Task): Promise<string[]> {
  const notes = await settleWorktree(git, task);
  if (!hasWorktree(task)) notes.push(...(await replaceMissingWorktree(git, task)));
  const locks = lockLinkedHomes(task.repository).map(
    (folder) =>
      `${folder} is now locked against git worktree remove, which would delete the tasks inside it.`,
  );
  return [...notes, ...locks];
}

async function replaceMissingWorktree(git: Git, task: Task): Promise<string[]> {
  const folder = worktreeOf(task);
  if (namesIn(folder).length > 0) throw refusal('notAWorktree', { folder });
  // Git still has its own folder for a worktree that was deleted by hand.
  const adminFolder = adminFolderOfTask(task);
  if (adminFolder && (await headOf(git, adminFolder))) return rebuildWorktree(git, task, adminFolder);
  await makeWorktree(git, task);
  return [];
}

/** Mends what a move or an interruption left, so that the worktree is whole or absent. Returns notes. */
export async function settleWorktree(git: Git, task: Task): Promise<string[]> {
  const notes = await bringBack(git, task);
  notes.push(...(await settleCheckout(git, task)));
  return [...notes, ...(await settleSync(git, task))];
}

async function settleCheckout(git: Git, task: Task): Promise<string[]> {
  if (!readRecord(task).making) await relink(git, task);
  if (!isUnfinished(task)) return [];

  await awaitCheckout(task);
  const notes = (await holdsEdits(git, task)) ? keepEdits(task) : [];
  const isKept = notes.length > 0 && hasWorktree(task);
  if (isKept) updateRecord(task, { making: undefined });
  else await undoCheckout(git, task);
  return notes;
}

export function isUnfinished(task: Task): boolean {
  if (readRecord(task).making) return true;
  return hasWorktree(task) && (!hasIndex(task) || readGitFile(lockOf(task)) === LOCKED_WHILE_MAKING);
}

export function awaitCheckout(task: Task): Promise<void> {
  const folder = worktreeOf(task);
  return awaitGit(({ argv, folder: where }) => {
    const isChildOfAdd = argv.includes('reset') && isWithin(realPath(folder), where);
    return (
      isChildOfAdd ||
      (argv.includes('add') && argv.includes(folder)) ||
      (argv.includes('branch') && argv.includes(branchOf(task)))
    );
  });
}

async function makeWorktree(git: Git, task: Task): Promise<void> {
  const folder = worktreeOf(task);
  const branch = branchOf(task);
  const hasBranch = (await git.commitOf(localRef(branch))) !== null;
  const base = hasBranch ? null : await tipOfBase(git, task.base_branch);
  await refuseIfPrefixIsBranch(git);

  updateRecord(task, { making: { new_branch_at: base }, ...(base && { base_commit: base }) });
  rmSync(setupMarkOf(task), { force: true });
  // Git may still list a worktree of which nothing is left.
  discardWorktree(task);
  try {
    const what = base ? ['--no-track', '-b', branch, folder, base] : [folder, branch];
    await git.run('worktree', 'add', '--quiet', ...what);
  } catch (error) {
    const isHookAtFault = hasWorktree(task) && hasIndex(task) && !isRefusal(error, 'gitKilled');
    await undoCheckout(git, task);
    throw isHookAtFault ? refusal('checkoutHookFailed', { cause: errorMessage(error) }) : error;
  }
  updateRecord(task, { making: undefined });
}

async function undoCheckout(git: Git, task: Task): Promise<void> {
  const ref = localRef(branchOf(task));
  const madeAt = readRecord(task).making?.new_branch_at;
  discardWorktree(task);
  // No git is at work on this branch any more, so its lock is one that a dead git left.
  const lock = path.join(gitFolderOf(task.repository), `${ref}.lock`);
  if (existsSync(lock)) rmSync(lock);
  // The next try then starts from the base as it is by then, perhaps with the hook mended.
  if (madeAt && (await git.commitOf(ref)) === madeAt) await git.run('update-ref', '-d', ref, madeAt);
  updateRecord(task, { making: undefined });
  for (const note of await emptyTrash(task.home)) logFailure('could not tidy up after a checkout', note);
}

/** Whether anyone has worked in an interrupted checkout. A half-written file looks like an edit, and is kept too. */
async function holdsEdits(git: Git, task: Task): Promise<boolean> {
  const folder = worktreeOf(task);
  if (namesIn(folder).every((name) => name === '.git')) return false;
  const tip = await git.commitOf(localRef(branchOf(task)));
  if (!tip || !hasWorktree(task)) return true;

  const inside = git.at(folder);
  const differences = await differencesFrom(inside, tip);
  const isWhole = hasIndex(task);
  return differences.some(({ state }) => isWhole || state !== 'D') || (await inside.commitOf('HEAD')) !== tip;
}

function keepEdits(task: Task): string[] {
  const folder = worktreeOf(task);
  if (hasWorktree(task) && hasIndex(task)) {
    if (readGitFile(lockOf(task)) === LOCKED_WHILE_MAKING) rmSync(lockOf(task));
    return [
      `The checkout of ${folder} was interrupted. It has changed since, so it was kept: look at its git status.`,
    ];
  }
  const aside = `${folder}.unfinished-${Date.now()}`;
  renameSync(folder, aside);
  rmSync(path.join(aside, '.git'), { force: true });
  return [`An interrupted checkout held files that differ from the branch. They are kept in ${aside}.`];
}

/** Git writes the index after the last file. */
function hasIndex(task: Task): boolean {
  return existsSync(inAdminFolder(task, 'index'));
}

function lockOf(task: Task): string {
  return inAdminFolder(task, 'locked');
}

function inAdminFolder(task: Task, name: string): string {
  const folder = worktreeOf(task);
  return path.join(adminFolderOf(folder) ?? path.join(folder, '.git'), name);
}
