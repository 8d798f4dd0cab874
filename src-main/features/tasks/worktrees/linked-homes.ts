import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../../core/processes/protection.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { readGitFile, registrations } from '../git/links.ts';
import { gitFolderOf, type Repository } from '../git/repository.ts';
import { WORKTREES } from '../layout.ts';
import { listWorktrees } from '../lifecycle/task.ts';

/** Git shows it to whoever tries to remove the checkout. */
const REASON = 'it holds the worktrees of Honk tasks. Remove those first, with honk agency rm';

/**
 * `git worktree remove` does not look into ignored folders, so it would delete the tasks' worktrees inside a
 * linked checkout, unsaved work and all. Each such checkout is locked for as long as it has any. Returns those
 * that were locked just now.
 */
export function lockLinkedHomes(repository: Repository): string[] {
  const busyHomes = repository.homes.filter((home) => listWorktrees(home).length > 0);
  const locked: string[] = [];
  for (const { adminFolder, folder } of registrations(gitFolderOf(repository))) {
    if (folder === null || folder.includes(WORKTREES)) continue;
    const lock = path.join(adminFolder, 'locked');
    const holdsTasks = busyHomes.some((home) => isWithin(folder, home));
    if (!holdsTasks && readGitFile(lock) === REASON) rmSync(lock);
    if (!holdsTasks || existsSync(lock)) continue;
    writeWhole(lock, `${REASON}\n`);
    locked.push(folder);
  }
  return locked;
}
