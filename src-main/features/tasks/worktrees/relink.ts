import { existsSync } from 'node:fs';
import path from 'node:path';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { localRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf, link, readGitFile, realPath, register, registrations } from '../git/links.ts';
import { gitFolderOf } from '../git/repository.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import type { Task } from '../lifecycle/task.ts';

/**
 * Git ties a worktree to its repository by absolute paths, which a move or a copy leaves pointing at the old
 * place. `git worktree repair` would follow them, and after a copy rewrite the original's.
 */
export async function relink(git: Git, task: Task): Promise<void> {
  const folder = worktreeOf(task);
  const linkedTo = adminFolderOf(folder);
  const isOwnRepository = existsSync(path.join(folder, '.git', 'HEAD'));
  if (!linkedTo || isOwnRepository) return;

  const gitFolder = gitFolderOf(task.repository);
  const adminFolder = path.join(gitFolder, 'worktrees', path.basename(linkedTo));
  const known = registrations(gitFolder).find((each) => each.adminFolder === adminFolder);
  if (linkedTo === adminFolder && known?.folder === realPath(folder)) return;

  if (known && readGitFile(adminFolder, 'HEAD') && path.basename(known.folder ?? '') === nameOf(task)) {
    link(adminFolder, folder);
  } else if (!known && (await git.commitOf(localRef(branchOf(task))))) {
    // Git has pruned it meanwhile. Its branch and its files are all that matters.
    register(adminFolder, gitFolder, branchOf(task));
    link(adminFolder, folder);
    await git.at(folder).run('symbolic-ref', 'HEAD', localRef(branchOf(task)));
    await git.at(folder).run('reset', '--quiet');
  }
}

/** Whether the task has a folder that git can work in as a checkout of its own. */
export function hasWorktree(task: Task): boolean {
  const adminFolder = adminFolderOf(worktreeOf(task));
  return adminFolder !== null && readGitFile(adminFolder, 'HEAD') !== '';
}
