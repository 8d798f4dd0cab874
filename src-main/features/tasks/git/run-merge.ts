import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { stateFile } from '../../../system/paths.ts';
import { EXECUTABLE_FILE, PRIVATE_FOLDER, writeWhole } from '../../../system/whole-file.ts';
import { awaitGit } from '../processes/running-git.ts';
import type { Git } from './git.ts';
import { removeDeadLocks, resetInIndex, stagedSince, undoHalfStep } from './half-step.ts';
import { adminFolderOf, readGitFile } from './links.ts';
import { pathsChanged, type Step } from './step.ts';
import { withScratchIndex } from './working-files.ts';

// `git merge` itself makes the commit, so that every hook and setting has its say. The files come from a
// strategy of Honk's, for two reasons. They must be the ones that were checked beforehand. And when one of git's own
// strategies fails, as on a full disk, git wipes the person's uncommitted edits and then tries to put them back.

/** Exit code 1 tells git to stop and leave everything as it is. */
const STRATEGY = `#!/bin/sh
git read-tree -m -u "$HONK_MERGE_FROM" "$HONK_MERGE_TO" || exit 1
`;
/** These overrule any settings that would stash a person's edits, overwrite ignored files or open an editor. */
const FIXED_FLAGS = ['--quiet', '--no-autostash', '--no-overwrite-ignore', '--no-edit', '--strategy=honk'];
/** Git refuses a squash where the settings ask for a merge commit. */
const SQUASH_FLAGS = ['--squash', '--no-commit', '--ff'];
/** A squash's subject is the task's title, which may begin with `#`. */
const KEEP_HASH_LINES = '--cleanup=whitespace';
const MERGE_FLAGS = ['--no-squash', '--commit'];
/** In the checkout's own part of the repository. It is in the command line of each git of a merge. */
const MESSAGE_FILE = 'HONK_MERGE_MSG';

/** `to` is the tree that the checkout is to have. */
export interface Merging extends Step {
  /** The commit that is merged. */
  tip?: string;
  /** The person has staged changes, which an index of the merge's own keeps out of the commit. */
  has_own_index?: boolean;
}

export interface Commit {
  squash: boolean;
  message: string;
}

/** Whether it works or not, `tidyAfterMerge` must follow. */
export async function runMerge(checkout: Git, merging: Required<Merging>, commit: Commit): Promise<void> {
  const git = checkout.withVariables({
    PATH: [installStrategy(), checkout.searchPath].join(path.delimiter),
    HONK_MERGE_FROM: merging.from,
    HONK_MERGE_TO: merging.to,
  });
  if (!merging.has_own_index) return mergeAndCommit(git, merging.tip, commit);
  return withScratchIndex(git, adminFile(git, 'index'), async (scratch) => {
    await scratch.run('read-tree', '--reset', 'HEAD');
    // Now and not afterwards: were Honk to die, an index that lagged behind the commit would undo it in the next.
    await resetInIndex(checkout, merging.to, await pathsChanged(git, merging));
    await mergeAndCommit(scratch, merging.tip, commit);
  });
}

/** Whether git had written every file, and then did not commit them. */
export function stoppedAtCommit(git: Git): boolean {
  return ['MERGE_HEAD', 'SQUASH_MSG'].some((name) => existsSync(adminFile(git, name)));
}

export function awaitMerge(git: Git, { to }: Merging): Promise<void> {
  const messageFlag = `--file=${adminFile(git, MESSAGE_FILE)}`;
  return awaitGit(({ argv }) => argv.includes(messageFlag) || argv.includes(to));
}

/** Leaves the checkout merged, or as it was. Returns the files that held more than git wrote: see `undoHalfStep`. */
export async function tidyAfterMerge(git: Git, merging: Merging, asideIn?: string): Promise<string[]> {
  await removeDeadLocks(git);
  const note = adminFile(git, 'MERGE_HEAD');
  // A full disk may have cut that file short too.
  const isOpen = existsSync(note) && merging.tip?.startsWith(readGitFile(note));
  if (isOpen) await git.run('merge', '--quit');
  for (const name of [MESSAGE_FILE, 'SQUASH_MSG']) rmSync(adminFile(git, name), { force: true });

  const head = await git.run('rev-parse', 'HEAD');
  if (head === merging.from) return undoHalfStep(git, merging, asideIn);
  if (merging.has_own_index) await catchUpIndex(git, { from: merging.to, to: head });
  return [];
}

async function mergeAndCommit(git: Git, tip: string, { squash, message }: Commit): Promise<void> {
  const messageFile = adminFile(git, MESSAGE_FILE);
  writeWhole(messageFile, message, { flush: false });
  const flags = [...FIXED_FLAGS, ...(squash ? SQUASH_FLAGS : MERGE_FLAGS)];
  await git.run('merge', ...flags, `--file=${messageFile}`, tip);
  if (squash) await git.run('commit', '--quiet', '--allow-empty', KEEP_HASH_LINES, `--file=${messageFile}`);
}

/** The person's index lacks what a hook made of the merged files. */
async function catchUpIndex(git: Git, step: Step): Promise<void> {
  const staged = new Set(await stagedSince(git, step.from));
  const behind = (await pathsChanged(git, step)).filter((file) => !staged.has(file));
  await resetInIndex(git, step.to, behind);
}

/** Returns the folder in which git is to find it. */
function installStrategy(): string {
  const folder = stateFile('gitPrograms');
  const file = path.join(folder, 'git-merge-honk');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  if (readGitFile(file) !== STRATEGY.trim()) writeWhole(file, STRATEGY, { mode: EXECUTABLE_FILE });
  return folder;
}

function adminFile({ folder }: Git, name: string): string {
  return path.join(adminFolderOf(folder) ?? path.join(folder, '.git'), name);
}
