import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { agencyPath, WORKTREES } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { adminFolderOf, commonFolderOf, readGitFile, realPath, registrations } from './links.ts';

/** One repository, from whichever of its checkouts it was asked for. */
export interface Repository {
  /** The main checkout, which gets the new tasks. */
  root: string;
  /** The checkout that it was asked for from, or the folder in it that has an `.agency`. */
  current: string;
  /** What all its checkouts share. Null outside any repository, where tasks can only be listed. */
  gitFolder: string | null;
  /** Every folder that may hold its tasks, the main checkout first. */
  homes: string[];
}

/** `knownHomes` may add a home that git cannot name: a folder inside a checkout. */
export function findRepository(from: string, knownHomes: string[] = []): Repository {
  if (!statSync(from, { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal('noFolder', { folder: from });
  }
  const current = findHome(realPath(from));
  const gitFolder = gitFolderAround(current);
  if (!gitFolder) return { root: current, current, gitFolder, homes: [current] };

  const ownHomes = knownHomes.filter((home) => gitFolderAround(home) === gitFolder);
  const linked = registrations(gitFolder).flatMap(({ folder }) =>
    folder && !folder.includes(WORKTREES) && gitFolderAround(folder) === gitFolder ? [folder] : [],
  );
  const unlinked = [path.dirname(gitFolder), current, ...ownHomes].filter(
    (folder) => adminFolderOf(folder) === gitFolder,
  );
  const root = checkoutOfBare(gitFolder, linked) ?? unlinked[0] ?? linked[0] ?? current;
  const homes = [...new Set([root, current, ...unlinked, ...linked, ...ownHomes])];
  return { root, current, gitFolder, homes };
}

export function gitFolderOf({ gitFolder, current }: Repository): string {
  if (gitFolder) return gitFolder;
  throw refusal('notARepository', { folder: current });
}

/** A task's worktree belongs to the folder that holds the task. */
function findHome(from: string): string {
  const [start = from] = `${from}/`.split(WORKTREES);
  // A `.git` that is empty, as Codex's sandbox leaves them, is no repository.
  const isHome = (folder: string): boolean =>
    adminFolderOf(folder) !== null || existsSync(agencyPath(folder));
  return foldersAbove(start).find(isHome) ?? path.resolve(start);
}

function gitFolderAround(start: string): string | null {
  if (!existsSync(start)) return null;
  for (const folder of foldersAbove(start)) {
    const adminFolder = adminFolderOf(folder) ?? (isGitFolder(folder) ? folder : null);
    if (adminFolder) return existsSync(adminFolder) ? commonFolderOf(adminFolder) : null;
  }
  return null;
}

/** A bare repository has no checkout of its own, so the one that is on its default branch stands in. */
function checkoutOfBare(gitFolder: string, linked: string[]): string | undefined {
  if (!/^\s*bare\s*=\s*true/m.test(readGitFile(gitFolder, 'config'))) return undefined;
  const head = readGitFile(gitFolder, 'HEAD');
  return linked.find((folder) => readGitFile(adminFolderOf(folder) ?? folder, 'HEAD') === head);
}

function isGitFolder(folder: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => existsSync(path.join(folder, name)));
}

/** From the folder itself up to the root. */
function foldersAbove(start: string): string[] {
  const folder = path.resolve(start);
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersAbove(parent)];
}
