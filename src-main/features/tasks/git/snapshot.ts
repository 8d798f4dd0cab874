import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Git } from './git.ts';
import { adminFolderOf } from './links.ts';
import { withScratchIndex } from './working-files.ts';

/** Lends a git whose index has every file of the checkout that is not ignored, as it is now. The real index is untouched. */
function withAllStaged<Result>(inside: Git, work: (scratch: Git) => Promise<Result>): Promise<Result> {
  const index = path.join(adminFolderOf(inside.folder) ?? inside.folder, 'index');
  return withScratchIndex(inside, index, async (scratch) => {
    await stageAll(scratch);
    return work(scratch);
  });
}

/** A repository inside the checkout is left out, since git would record only a pointer that leads nowhere. */
export async function stageAll(inside: Git): Promise<void> {
  const untracked = await inside.fields('ls-files', '-z', '--others', '--exclude-standard');
  const nested = untracked
    .filter((file) => file.endsWith('/'))
    .map((folder) => `:(exclude,literal)${folder}`);
  await inside.run('add', '--all', ...sparseFlags(inside), '--', '.', ...nested);
}

/** Git would pass over the files outside the cone. Only a recent one knows the flag, so it is not always given. */
export function sparseFlags({ folder }: Git): string[] {
  return existsSync(path.join(adminFolderOf(folder) ?? folder, 'info', 'sparse-checkout'))
    ? ['--sparse']
    : [];
}

/** The tree that a commit of everything would have. */
export function snapshotOf(inside: Git): Promise<string> {
  return withAllStaged(inside, (scratch) => scratch.run('write-tree'));
}

/** Gives these files the contents that they have in a commit, and deletes those that it lacks. Each is in one of the two. */
export async function restoreFiles(
  inside: Git,
  source: string,
  files: string[],
  lastCheck?: () => void,
): Promise<void> {
  if (files.length === 0) return;
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  const restore = ['--literal-pathspecs', 'restore', '--worktree', `--source=${source}`, ...fromInput];
  // Git would run the post-checkout hook, whose failure must not stop an undo.
  const withoutHooks = inside.withSetting('core.hooksPath', '/dev/null');
  await withAllStaged(withoutHooks, (scratch) => {
    lastCheck?.();
    return scratch.output(restore, { input: files.join('\0') });
  });
}

/** The changes that no commit in this checkout can hold: in a repository inside it, or in a submodule's files. */
export async function nestedWork(inside: Git): Promise<string[]> {
  const flags = ['--porcelain=v2', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  const entries = await inside.fields('status', ...flags);
  const dirtySubmodule = /^1 \S\S S.(?:M.|.U)(?: \S+){5} (.*)$/s;
  const repository = /^\? (.*)\/$/s;
  return entries.flatMap((entry) => (dirtySubmodule.exec(entry) ?? repository.exec(entry))?.[1] ?? []);
}
