import { existsSync, lstatSync, statfsSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';
import { sum } from '../../../contract/collections.ts';
import { KIB } from '../../../contract/units.ts';
import type { Git } from './git.ts';
import { adminFolderOf, commonFolderOf, readGitFile } from './links.ts';
import { hiddenEdits, uncommittedFiles } from './working-files.ts';

/** For the commit, the logs and the other small files of git's own that a step writes. */
const BOOKKEEPING_KIB = 128;
export const SUBMODULE_MODE = '160000';

/** The changes between two commits or trees. */
export interface Step {
  from: string;
  to: string;
}

/** One side of a changed file. */
interface Version {
  mode: string;
  object: string;
}

export interface Change {
  path: string;
  /** Null where the file is absent. */
  from: Version | null;
  to: Version | null;
}

export async function changesOf(git: Git, { from, to }: Step): Promise<Change[]> {
  const listing = await git.output(['diff-tree', '-r', '--no-renames', '--no-abbrev', '-z', from, to]);
  const versionOf = (mode = '', object = ''): Version | null =>
    Number(mode) === 0 ? null : { mode, object };
  const entries = listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return [...entries].map(([, oldMode, newMode, oldObject, newObject, file = '']) => ({
    path: file,
    from: versionOf(oldMode, oldObject),
    to: versionOf(newMode, newObject),
  }));
}

export async function pathsChanged(git: Git, step: Step): Promise<string[]> {
  return (await changesOf(git, step)).map((change) => change.path);
}

/** By their old names. */
export function pathsRenamed(git: Git, { from, to }: Step): Promise<string[]> {
  // Git lists the new names, so it is asked for the way back.
  return git.fields('diff-tree', '-r', '--find-renames', '--diff-filter=R', '--name-only', '-z', to, from);
}

/** The files in a checkout that the step would overwrite, and that no commit holds. */
export async function editsInTheWay(git: Git, step: Step): Promise<string[]> {
  const changes = await changesOf(git, step);
  // Git moves a submodule's pointer, and leaves its files as they are.
  const changed = new Set(
    changes.filter(({ from }) => from?.mode !== SUBMODULE_MODE).map((change) => change.path),
  );
  const removed = new Set(changes.filter(({ to }) => !to).map((change) => change.path));
  const visible = await uncommittedFiles(git);
  const inTheWay = [...visible, ...(await hiddenEdits(git))].filter((file) => changed.has(file));
  // Git's status leaves out ignored files, such as an `.env` that the task has now committed.
  for (const { path: added } of changes.filter(({ from }) => !from)) {
    const occupants = await filesOnPathOf(git, added);
    inTheWay.push(...occupants.filter((file) => !removed.has(file)));
  }
  return [...new Set(inTheWay)];
}

/** How many bytes the checkout's disk lacks for the step. Nothing is counted as freed, since undoing it needs that room. */
export async function roomLacking(git: Git, step: Step): Promise<number> {
  const { bavail: freeBlocks, bsize: blockBytes, blocks } = statfsSync(git.folder);
  // Some network file systems give no figures.
  if (blocks === 0) return 0;

  const objects = (await changesOf(git, step)).flatMap(({ to }) => to?.object ?? []);
  const listing = await git.output(['cat-file', '--batch-check=%(objectsize)'], {
    input: objects.join('\n'),
  });
  const sizes = (listing.match(/^\d+$/gm) ?? []).map(Number);
  const index = path.join(adminFolderOf(git.folder) ?? git.folder, 'index');
  const indexBytes = existsSync(index) ? statSync(index).size : 0;
  const neededBlocks = sum([...sizes, indexBytes, BOOKKEEPING_KIB * KIB], (size) =>
    Math.ceil(size / blockBytes),
  );
  return Math.max(0, neededBlocks - freeBlocks) * blockBytes;
}

/** The locks that a step takes, of those that exist. */
export function locksIn({ folder }: Git): string[] {
  const adminFolder = adminFolderOf(folder);
  if (!adminFolder) return [];
  const branch = readGitFile(adminFolder, 'HEAD').replace('ref: ', '');
  const own = ['index', 'HEAD', 'ORIG_HEAD'].map((name) => path.join(adminFolder, `${name}.lock`));
  const locks = [...own, path.join(commonFolderOf(adminFolder), `${branch}.lock`)];
  return locks.filter((file) => existsSync(file));
}

/** Undefined when nothing is there, or when a file or a link has the place of one of its folders. */
export function statOf(git: Git, file: string): Stats | undefined {
  const parent = path.dirname(file);
  if (parent !== '.' && !statOf(git, parent)?.isDirectory()) return undefined;
  return lstatSync(path.join(git.folder, file), { throwIfNoEntry: false });
}

/** What must go before a file can be made: a file of that name or of a folder's above it, or a folder's contents. */
async function filesOnPathOf(git: Git, file: string): Promise<string[]> {
  if (statOf(git, file)?.isDirectory()) {
    return git.fields('--literal-pathspecs', 'ls-files', '-z', '--others', '--', file);
  }
  for (let place = file; place !== '.'; place = path.dirname(place)) {
    if (statOf(git, place)?.isDirectory() === false) return [place];
  }
  return [];
}
