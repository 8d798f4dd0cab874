import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Git } from '../git/git.ts';
import { link, pointAt } from '../git/links.ts';
import { openCommandIn } from '../git/open-work.ts';
import { worktreeOf } from '../layout.ts';
import { setupMarkOf } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';

/** The locks that the reset takes, but for the branch's, which others may hold. */
const LOCKS = ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock'];

/**
 * Makes a worktree's files again, from git's own folder for it. A new worktree would lack what only that folder
 * has: commits on no branch, and those of submodules. Returns notes.
 */
export async function rebuildWorktree(git: Git, task: Task, adminFolder: string): Promise<string[]> {
  const folder = worktreeOf(task);
  // By way of a draft, since half a checkout would later pass for the agent's deletions.
  const draft = `${folder}.rebuilding`;
  await awaitGit(({ argv }) => argv.includes(draft));
  await rm(draft, { recursive: true, force: true });
  // The index may name files that git has pruned since.
  for (const name of ['index', ...LOCKS]) rmSync(path.join(adminFolder, name), { force: true });
  rmSync(setupMarkOf(task), { force: true });
  try {
    mkdirSync(draft, { recursive: true });
    pointAt(adminFolder, draft);
    await git.at(draft).run('reset', '--quiet', '--hard', '--no-recurse-submodules');
    await abortRebaseAtConflict(git.at(draft), adminFolder);
    renameSync(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  link(adminFolder, folder);
  return runCheckoutHook(git.at(folder));
}

/** The conflict went with the files, so continuing would drop the commit that it had stopped at. */
async function abortRebaseAtConflict(inside: Git, adminFolder: string): Promise<void> {
  // One that stopped for an edit has made its commit already.
  const isForEdit = existsSync(path.join(adminFolder, 'rebase-merge', 'amend'));
  if (openCommandIn(inside.folder) !== 'rebase' || isForEdit) return;
  if (await inside.commitOf('REBASE_HEAD')) await inside.run('rebase', '--abort');
}

/** `git checkout` with no arguments only runs the post-checkout hook. */
function runCheckoutHook(inside: Git): Promise<string[]> {
  return inside.run('checkout', '--quiet').then(
    () => [],
    (error: unknown) => [`The post-checkout hook did not finish (${errorMessage(error)}).`],
  );
}
