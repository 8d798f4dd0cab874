import { lstatSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../leaks/protection.ts';
import { awaitGit, runningGits } from '../processes/running-git.ts';
import type { Git } from './git.ts';
import { adminFolderOf, commonFolderOf, readGitFile } from './links.ts';
import { differencesFrom, uncommitted } from './working-files.ts';

/** A checkout's way from one commit to a later one. */
export interface Step {
  from: string;
  to: string;
}

/** The files in a checkout that the step would overwrite, and that no commit holds. */
export async function editsInTheWay(git: Git, step: Step): Promise<string[]> {
  const changed = new Set(await pathsChanged(git, step));
  const removed = new Set(await pathsChanged(git, step, 'D'));
  const edited = (await uncommitted(git)).map((edit) => edit.path).filter((file) => changed.has(file));
  // Git's status leaves out ignored files, such as an `.env` that the task has now committed.
  const added = await pathsChanged(git, step, 'A');
  const present = added.filter((file) => !removed.has(file) && sizeOfFile(git, file) !== null);
  return [...new Set([...edited, ...present])];
}

/** The flags overrule any settings that would stash a person's edits, or overwrite ignored files. */
export async function fastForward(git: Git, { to }: Step): Promise<void> {
  await git.run(
    'merge',
    '--quiet',
    '--ff-only',
    '--no-squash',
    '--no-autostash',
    '--no-overwrite-ignore',
    to,
  );
}

/** Puts back the files of a step that was cut short. One that holds anything but what git wrote is left alone. */
export async function undoHalfStep(git: Git, step: Step): Promise<void> {
  await awaitGit(({ argv }) => argv.includes('merge') && argv.includes(step.to));
  await removeDeadLocks(git);
  if ((await git.commitOf('HEAD')) !== step.from) return;

  const added = new Set(await pathsChanged(git, step, 'A'));
  const removed = new Set(await pathsChanged(git, step, 'D'));
  const unlikeTarget = new Set((await differencesFrom(git, step.to)).map((edit) => edit.path));
  const isGitsWork = (file: string): boolean =>
    !sizeOfFile(git, file) || (!removed.has(file) && !unlikeTarget.has(file));
  const written = (await pathsChanged(git, step)).filter(isGitsWork);
  if (written.length === 0) return;

  const reset = [
    '--literal-pathspecs',
    'reset',
    '--quiet',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
    step.from,
  ];
  await git.output(reset, { input: written.join('\0') });
  const strangers = written.filter((file) => added.has(file) && sizeOfFile(git, file) !== null);
  for (const file of strangers) rmSync(path.join(git.folder, file));
  const originals = written.filter((file) => !added.has(file));
  await git.output(['checkout-index', '--force', '--index', '-z', '--stdin'], {
    input: originals.join('\0'),
  });
}

/** The locks that a step takes, of those that exist. */
export function locksIn({ folder }: Git): string[] {
  const adminFolder = adminFolderOf(folder);
  if (!adminFolder) return [];
  const branch = readGitFile(adminFolder, 'HEAD').replace('ref: ', '');
  const own = ['index', 'HEAD', 'ORIG_HEAD'].map((name) => path.join(adminFolder, `${name}.lock`));
  const locks = [...own, path.join(commonFolderOf(adminFolder), `${branch}.lock`)];
  return locks.filter((file) => lstatSync(file, { throwIfNoEntry: false }));
}

/** There were none before the step, so with no git in the checkout they are the dead one's. */
async function removeDeadLocks(git: Git): Promise<void> {
  const locks = locksIn(git);
  if (locks.length === 0) return;
  const isInUse = (await runningGits()).some(({ folder }) => folder !== null && isWithin(git.folder, folder));
  if (isInUse) return;
  for (const lock of locks) rmSync(lock, { force: true });
}

export function pathsChanged(git: Git, { from, to }: Step, kinds = 'ADMT'): Promise<string[]> {
  return git.fields(
    'diff-tree',
    '-r',
    '--name-only',
    '--no-renames',
    '-z',
    `--diff-filter=${kinds}`,
    from,
    to,
  );
}

/** Null when nothing is there, or a folder. */
function sizeOfFile({ folder }: Git, file: string): number | null {
  const isBelowFolder = lstatSync(path.join(folder, path.dirname(file)), {
    throwIfNoEntry: false,
  })?.isDirectory();
  const stats = isBelowFolder ? lstatSync(path.join(folder, file), { throwIfNoEntry: false }) : undefined;
  return stats && !stats.isDirectory() ? stats.size : null;
}
