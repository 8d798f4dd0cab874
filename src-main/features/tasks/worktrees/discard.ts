import { existsSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import { namesIn } from '../../../system/files.ts';
import { realPath, registrations, type Registration } from '../git/links.ts';
import { gitFolderOf } from '../git/repository.ts';
import { agencyPath, worktreeOf } from '../layout.ts';
import type { Task } from '../lifecycle/task.ts';

const TRASH_PREFIX = '.trash-';

/**
 * The folder goes in one step, by a rename, so that an interruption never leaves half a worktree to be taken for
 * an agent's deletions. `emptyTrash` does the slow part.
 */
export function discardWorktree(task: Task): void {
  const folder = worktreeOf(task);
  if (existsSync(folder)) renameSync(folder, newTrashFolder(task.home));
  for (const { adminFolder } of registrationsOf(task)) rmSync(adminFolder, { recursive: true, force: true });
}

/** Git's records of the task's worktree, and of any worktrees inside it. */
export function registrationsOf(task: Task): Registration[] {
  const name = nameOf(task);
  const own = path.join(realPath(agencyPath(task.home, 'worktrees')), name);
  // Git numbers a name that is taken.
  const isNamedForIt = (adminFolder: string): boolean =>
    new RegExp(`^${name}\\d*$`).test(path.basename(adminFolder));
  const wasItsBeforeAMove = (folder: string): boolean =>
    folder.endsWith(agencyPath('/', 'worktrees', name)) && !existsSync(path.dirname(folder));
  return registrations(gitFolderOf(task.repository)).filter(({ adminFolder, folder }) =>
    folder === null ? isNamedForIt(adminFolder) : isWithin(own, folder) || wasItsBeforeAMove(folder),
  );
}

/** Git's own folder for the task's worktree, unless git has pruned it. */
export function adminFolderOfTask(task: Task): string | undefined {
  const isOwn = ({ folder }: Registration): boolean => path.basename(folder ?? '') === nameOf(task);
  return registrationsOf(task).find(isOwn)?.adminFolder;
}

/** A free name, beside the worktrees, for a folder that `emptyTrash` is to delete. */
export function newTrashFolder(home: string): string {
  return agencyPath(home, 'worktrees', `${TRASH_PREFIX}${crypto.randomUUID()}`);
}

/** Returns a note for each folder that would not go. */
export async function emptyTrash(home: string): Promise<string[]> {
  const parent = agencyPath(home, 'worktrees');
  const notes: string[] = [];
  for (const name of namesIn(parent).filter((each) => each.startsWith(TRASH_PREFIX))) {
    const folder = path.join(parent, name);
    await rm(folder, { recursive: true, force: true }).catch((error: unknown) => {
      notes.push(`Some files could not be deleted, and are left in ${folder} (${errorMessage(error)}).`);
    });
  }
  return notes;
}
