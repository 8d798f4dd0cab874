import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../../../system/whole-file.ts';

// The files by which git ties checkouts to a repository (see gitrepository-layout). They are read here, and
// not through git, because every request needs them, and because git gives up on them after a move.

/** A linked worktree, as its repository knows it. */
export interface Registration {
  /** Its own part of the repository, with its HEAD, its index and its submodules. */
  adminFolder: string;
  /** Null when git was interrupted before it wrote that down. */
  folder: string | null;
}

/** Empty when there is no such file. */
export function readGitFile(...segments: string[]): string {
  const file = path.join(...segments);
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8').trim() : '';
}

export function subfoldersOf(parent: string): string[] {
  const entries = existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(parent, name));
}

/** The path itself when nothing is there. */
export function realPath(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

/** Where the `.git` of a checkout leads, whether or not anything is still there. */
export function adminFolderOf(checkout: string): string | null {
  const dotGit = path.join(checkout, '.git');
  if (existsSync(path.join(dotGit, 'HEAD'))) return realPath(dotGit);
  const [, target] = /^gitdir: (.+)$/.exec(readGitFile(dotGit)) ?? [];
  return target ? realPath(path.resolve(checkout, target)) : null;
}

/** The part of a repository that all its checkouts share. */
export function commonFolderOf(adminFolder: string): string {
  return realPath(path.resolve(adminFolder, readGitFile(adminFolder, 'commondir')));
}

export function registrations(gitFolder: string): Registration[] {
  return subfoldersOf(path.join(gitFolder, 'worktrees')).map((adminFolder) => {
    const dotGit = readGitFile(adminFolder, 'gitdir');
    return { adminFolder, folder: dotGit ? path.dirname(path.resolve(adminFolder, dotGit)) : null };
  });
}

export function link(adminFolder: string, checkout: string): void {
  writeWhole(path.join(adminFolder, 'gitdir'), `${path.join(realPath(checkout), '.git')}\n`);
  pointAt(adminFolder, checkout);
}

/** Writes only the checkout's end of the link, so git works there without the repository listing it. */
export function pointAt(adminFolder: string, checkout: string): void {
  // A draft that a kill left here would pass for the agent's uncommitted work.
  writeWhole(path.join(checkout, '.git'), `gitdir: ${adminFolder}\n`, { isOnlyWriter: true });
}

/**
 * Makes the least that git needs to know a worktree by. It has no index yet. A repository that keeps its refs in
 * tables ignores the file HEAD, so `git symbolic-ref` has to follow.
 */
export function register(adminFolder: string, gitFolder: string, branch: string): void {
  mkdirSync(path.join(adminFolder, 'reftable'), { recursive: true });
  writeWhole(path.join(adminFolder, 'commondir'), `${path.relative(realPath(adminFolder), gitFolder)}\n`);
  writeWhole(path.join(adminFolder, 'HEAD'), `ref: refs/heads/${branch}\n`);
}
