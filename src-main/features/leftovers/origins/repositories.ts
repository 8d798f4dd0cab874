import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isWithin } from '../../../core/processes/protection.ts';
import { hasCode } from '../../../system/files.ts';
import { ifPossible } from '../../../system/log.ts';

/** A folder that takes longer is on a dead network mount. */
const TIME_LIMIT_MS = 1000;
/** In the `.git` file of a linked worktree. */
const MAIN_CHECKOUT = /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/m;

/** The main checkout of the git repository that each folder is in. One that is in none is left out. */
export type Repositories = Map<string, string>;

/** A search that is stuck keeps one of Node's few threads, so it is never begun twice. */
const underWay = new Map<string, Promise<string | null | undefined>>();

export async function findRepositories(folders: (string | null)[]): Promise<Repositories> {
  const distinct = [...new Set(folders)].filter((folder) => folder !== null).filter(path.isAbsolute);
  const found: Repositories = new Map();
  const searches = distinct.map(async (folder) => {
    const checkout = await searchOnce(folder);
    if (checkout) found.set(folder, checkout);
  });
  const timer = new AbortController();
  await Promise.race([Promise.all(searches), delay(TIME_LIMIT_MS, null, { signal: timer.signal })]);
  timer.abort();
  return new Map(found);
}

/** Only when that is certain. A submodule is not apart from the repository around it. */
export function areApart(repositories: Repositories, ...folders: [string | null, string | null]): boolean {
  const [one, other] = folders.map((folder) => repositories.get(folder ?? ''));
  return one !== undefined && other !== undefined && !isWithin(one, other) && !isWithin(other, one);
}

/** Only when that is certain. */
export function areTogether(repositories: Repositories, ...folders: [string | null, string | null]): boolean {
  return folders.every((folder) => repositories.has(folder ?? '')) && !areApart(repositories, ...folders);
}

function searchOnce(folder: string): Promise<string | null | undefined> {
  const begin = (): Promise<string | null | undefined> =>
    ifPossible(`find the repository of ${folder}`, () => searchUpwards(folder)).finally(() =>
      underWay.delete(folder),
    );
  const search = underWay.get(folder) ?? begin();
  underWay.set(folder, search);
  return search;
}

async function searchUpwards(folder: string): Promise<string | null> {
  const parent = path.dirname(folder);
  return (await checkoutAt(folder)) ?? (parent === folder ? null : searchUpwards(parent));
}

async function checkoutAt(folder: string): Promise<string | null> {
  const dotGit = path.join(folder, '.git');
  try {
    if ((await stat(dotGit)).isFile()) {
      const main = MAIN_CHECKOUT.exec(await readFile(dotGit, 'utf8'))?.[1];
      return path.resolve(folder, main ?? '.');
    }
    // Codex's sandbox leaves empty `.git` folders about.
    await stat(path.join(dotGit, 'HEAD'));
    return folder;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) return null;
    throw error;
  }
}
