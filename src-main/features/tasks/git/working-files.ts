import { cpSync, existsSync, readdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { withTemporaryFolder } from '../../../system/temporary-folder.ts';
import type { Git } from './git.ts';

/** In `git status --porcelain`, two letters of state and a space come before the path. */
const STATE_LENGTH = 3;

interface Edit {
  state: string;
  path: string;
}

/** The files whose changes no commit holds yet. The flags overrule any settings that would hide some. */
export async function uncommittedFiles(git: Git): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  const entries = await git.fields('status', ...flags);
  return entries.map((entry) => entry.slice(STATE_LENGTH));
}

/** Edits to files that are marked assume-unchanged or skip-worktree, which no status shows. */
export async function hiddenEdits(git: Git): Promise<string[]> {
  const tagged = await git.fields('ls-files', '-z', '-v');
  const marked = tagged.flatMap((entry) => /^[a-zS] (.*)/s.exec(entry)?.[1] ?? []);
  // A sparse checkout marks all that it leaves out.
  const present = new Set(marked.filter((file) => existsSync(path.join(git.folder, file))));
  if (present.size === 0) return [];
  const edits = await differencesFrom(git, 'HEAD');
  return edits.map((edit) => edit.path).filter((file) => present.has(file));
}

/** A name that is not UTF-8 has lost bytes on its way into a string, and leads to no file. */
export function isGarbled(file: string): boolean {
  return file.includes('\uFFFD');
}

/** After a file's deletion, as git does. `root` itself stays. */
export function removeEmptyParents(root: string, file: string): void {
  for (let parent = path.dirname(file); parent !== '.'; parent = path.dirname(parent)) {
    const folder = path.join(root, parent);
    if (readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** Lends a git whose index is a copy of `original`, or empty, so that the real one is never touched. */
export async function withScratchIndex<Result>(
  git: Git,
  original: string | null,
  work: (git: Git) => Promise<Result>,
): Promise<Result> {
  return withTemporaryFolder('index', async (folder) => {
    const copy = path.join(folder, 'index');
    // By the index's own time, git knows which files may have changed since without showing it.
    if (original && existsSync(original)) cpSync(original, copy, { preserveTimestamps: true });
    return work(git.withIndex(copy));
  });
}

/** How the working files differ from a commit, whatever the real index holds. */
export function differencesFrom(git: Git, commit: string): Promise<Edit[]> {
  return withScratchIndex(git, null, async (scratch) => {
    await scratch.run('read-tree', commit);
    const changed = await scratch.fields('ls-files', '-z', '--modified');
    const deleted = new Set(await scratch.fields('ls-files', '-z', '--deleted'));
    const others = await scratch.fields('ls-files', '-z', '--others', '--directory', '--no-empty-directory');
    return [
      ...changed.map((file) => ({ state: deleted.has(file) ? 'D' : 'M', path: file })),
      ...others.map((file) => ({ state: '??', path: file })),
    ];
  });
}
