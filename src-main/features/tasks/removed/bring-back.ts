import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { namesIn } from '../../../system/files.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { checkoutsOn, headOf, localRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { link, pointAt } from '../git/links.ts';
import { gitFolderOf } from '../git/repository.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { lastScreenFileOf, replaceRecord, setupMarkOf } from '../lifecycle/record.ts';
import { readPrompt, type Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';
import { refusal } from '../refusals/refusal.ts';
import { rebuildWorktree } from '../worktrees/rebuild.ts';
import { Archive, type ArchivedCheckout } from './archive.ts';
import { moveFolder } from './move.ts';

/**
 * Gives a task that has its file whatever else was kept of it. Each step can be taken again, so this also
 * undoes a removal that was cut short, and finishes such a restore. Returns notes.
 */
export async function bringBack(git: Git, task: Task): Promise<string[]> {
  const archive = Archive.of(task);
  const manifest = archive.read();
  if (!manifest) return [];
  refuseIfPlaceIsTaken(task, archive);

  const branch = localRef(branchOf(task));
  if (manifest.tip && (await git.commitOf(branch)) === null) {
    await git.run('update-ref', branch, manifest.tip, '');
  }
  const notes: string[] = [];
  for (const checkout of manifest.checkouts) notes.push(...(await registerAgain(git, task, checkout)));
  const own = manifest.checkouts.find(({ folder, head }) => folder === '' && head !== null);
  notes.push(...(await returnFiles(git, task, own && adminFolderFor(task, own))));
  for (const checkout of manifest.checkouts) linkAgain(task, checkout);

  if (existsSync(archive.pathOf('lastScreen'))) {
    renameSync(archive.pathOf('lastScreen'), lastScreenFileOf(task));
  }
  replaceRecord(task, manifest.record);
  notes.push(...keepOtherPrompt(task, archive));
  await archive.delete(git);
  return notes;
}

export function refuseIfPlaceIsTaken(task: Pick<Task, 'id' | 'slug' | 'home'>, archive: Archive): void {
  const folder = worktreeOf(task);
  if (!existsSync(archive.pathOf('files')) || namesIn(folder).length === 0) return;
  throw refusal('worktreeInTheWay', { folder });
}

async function registerAgain(git: Git, task: Task, checkout: ArchivedCheckout): Promise<string[]> {
  const kept = Archive.of(task).pathOf('adminFolders', checkout.name);
  if (!existsSync(kept)) return [];
  const adminFolder = adminFolderFor(task, checkout);
  mkdirSync(path.dirname(adminFolder), { recursive: true });
  renameSync(kept, adminFolder);
  return detachIfBranchIsGone(git, adminFolder, checkout.head);
}

/** The kept files belong to one commit. If the branch has moved since, they would look like edits to it. */
async function detachIfBranchIsGone(git: Git, adminFolder: string, head: string | null): Promise<string[]> {
  const asItself = `--git-dir=${adminFolder}`;
  const branch = head && (await git.ask(asItself, 'symbolic-ref', '--quiet', '--short', 'HEAD'));
  if (!branch) return [];
  const isAsLeft = (await headOf(git, adminFolder)) === head;
  if (isAsLeft && (await checkoutsOn(git, branch)).length <= 1) return [];
  await git.run(asItself, 'update-ref', '--no-deref', 'HEAD', head);
  return [
    `${branch} was moved, deleted or checked out elsewhere meanwhile, so the worktree is on no branch, at ${head}.`,
  ];
}

/** Another worktree may have taken its name meanwhile. */
function adminFolderFor(task: Task, { name }: ArchivedCheckout): string {
  const original = path.join(gitFolderOf(task.repository), 'worktrees', name);
  const substitute = `${original}-of-${nameOf(task)}`;
  const isTaken = existsSync(original) && existsSync(Archive.of(task).pathOf('adminFolders', name));
  return isTaken || existsSync(substitute) ? substitute : original;
}

/** The worktree is made whole where it is kept, so that its own place never holds half of one. */
async function returnFiles(git: Git, task: Task, adminFolder: string | undefined): Promise<string[]> {
  const archive = Archive.of(task);
  const files = archive.pathOf('files');
  const folder = worktreeOf(task);
  if (!existsSync(files)) {
    return adminFolder && !existsSync(folder) ? rebuildWorktree(git, task, adminFolder) : [];
  }

  const dropped = existsSync(archive.pathOf('dropped'))
    ? readFileSync(archive.pathOf('dropped'), 'utf8')
    : '';
  if (adminFolder && !isRepository(files)) pointAt(adminFolder, files);
  if (dropped !== '') {
    await awaitGit(({ argv }) => argv.includes(files));
    await git.at(files).output(['checkout-index', '--force', '-z', '--stdin'], { input: dropped });
  }
  // What the set-up made may have been dropped.
  rmSync(setupMarkOf(task), { force: true });
  mkdirSync(path.dirname(folder), { recursive: true });
  await moveFolder(files, folder, `${files}.trash`);
  return [];
}

function linkAgain(task: Task, checkout: ArchivedCheckout): void {
  const folder = path.join(worktreeOf(task), checkout.folder);
  const adminFolder = adminFolderFor(task, checkout);
  if (existsSync(folder) && existsSync(adminFolder) && !isRepository(folder)) link(adminFolder, folder);
}

function isRepository(folder: string): boolean {
  return statSync(path.join(folder, '.git'), { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Git may have brought the task's file back, as it was when it was committed. */
function keepOtherPrompt(task: Task, archive: Archive): string[] {
  const file = archive.pathOf('taskFile');
  if (!existsSync(file) || !existsSync(task.file)) return [];
  if (readPrompt({ ...task, file }) === readPrompt(task)) return [];
  const aside = `${task.file}.${Date.now()}`;
  writeWhole(aside, readFileSync(file));
  return [`It had another prompt when it was removed. That one is in ${aside}.`];
}
