import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../../core/processes/protection.ts';
import { ifPossible } from '../../../system/log.ts';
import { loadAgencyConfig } from '../config.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf, realPath } from '../git/links.ts';
import { isGarbled } from '../git/working-files.ts';
import type { Task } from '../lifecycle/task.ts';
import { checkoutsBelow, foldersIn } from '../worktrees/nested.ts';

// Which of a worktree's files can be had again, and so need not be kept. When in doubt, a file is kept.

const REBUILT_FOLDERS = ['node_modules', '.venv'];
/** `target` is an ordinary word too, so it counts only at the top of a checkout, or beside a build's own file. */
const BESIDE_TARGET = ['.git', 'Cargo.toml', 'pom.xml', 'build.sbt', 'project.clj'];
/** By this a tool marks a folder as its cache: https://bford.info/cachedir/ */
const CACHE_TAG = 'CACHEDIR.TAG';
/** A filter may keep part of a file out of git, as one for notebooks does their output. Git LFS keeps all of it. */
const WHOLLY_IN_GIT = [':(attr:!filter)', ':(attr:filter=lfs)'];
/** In `git ls-files -v --stage`: a file or link with no conflict, whose edits git was not told to overlook. */
const ORDINARY_ENTRY = /^H 1[02]0\d+ \w+ 0\t(.*)$/s;

/** Paths from the worktree. */
export interface SortedFiles {
  /** Git's index has these exactly. */
  tracked: string[];
  /** A tool rebuilds these, or the main checkout has the same. */
  replaceable: string[];
  /** The files and folders that exist nowhere else. */
  unique: string[];
}

export async function sortFiles(inside: Git, task: Task): Promise<SortedFiles> {
  const modified = new Set(await inside.fields('ls-files', '-z', '--modified'));
  const entries = await inside.fields('ls-files', '-z', '-v', '--stage', '--', ...WHOLLY_IN_GIT);
  const ordinary = entries.flatMap((entry) => ORDINARY_ENTRY.exec(entry)?.[1] ?? []);
  const replaceable = [...(await rebuiltFolders(inside)), ...unchangedCopies(inside.folder, task)];

  const others = await inside.fields('ls-files', '-z', '--others', '--directory', '--no-empty-directory');
  const present = [...modified].filter((file) => existsSync(path.join(inside.folder, file)));
  const isReplaceable = (file: string): boolean =>
    holdsOnly(inside.folder, file.replace(/\/$/, ''), replaceable);
  return {
    tracked: ordinary.filter((file) => !modified.has(file) && !isGarbled(file)),
    replaceable,
    unique: [...present, ...others.filter((file) => !isReplaceable(file))],
  };
}

/** Each checkout in the worktree is asked for its own, since each has its own rules for what it ignores. */
async function rebuiltFolders(inside: Git): Promise<string[]> {
  const nested = await checkoutsBelow(inside.folder);
  const found: string[] = [];
  for (const checkout of [inside.folder, ...nested]) found.push(...(await rebuiltIn(inside.at(checkout))));
  const holdsCheckout = (folder: string): boolean => nested.some((checkout) => isWithin(folder, checkout));
  return found
    .filter((folder) => !holdsCheckout(folder))
    .map((folder) => path.relative(inside.folder, folder));
}

async function rebuiltIn(git: Git): Promise<string[]> {
  const flags = ['-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = await git.fields('ls-files', ...flags);
  const folders = ignored
    .filter((entry) => entry.endsWith('/'))
    .map((entry) => path.resolve(git.folder, entry));
  const candidates = new Set((await Promise.all(folders.map(rebuiltFrom))).flat());
  // Git also lists a folder that merely has nothing but ignored files in it, such as a `target` with one `.env`.
  const input = [...candidates].map((folder) => `${folder}/any-file\0`).join('');
  const { stdout } = await git.start(['check-ignore', '-z', '--stdin'], { input });
  return stdout
    .split('\0')
    .filter(Boolean)
    .map((file) => path.dirname(file));
}

async function rebuiltFrom(folder: string): Promise<string[]> {
  if (adminFolderOf(folder)) return [];
  if (isRebuilt(folder)) return [folder];
  const found = await Promise.all((await foldersIn(folder)).map(rebuiltFrom));
  return found.flat();
}

function isRebuilt(folder: string): boolean {
  const name = path.basename(folder);
  if (REBUILT_FOLDERS.includes(name) || existsSync(path.join(folder, CACHE_TAG))) return true;
  return name === 'target' && BESIDE_TARGET.some((file) => existsSync(path.join(folder, '..', file)));
}

/** Those of `[worktree] copy`, which a restore copies in again. */
function unchangedCopies(worktree: string, { repository: { root }, home }: Task): string[] {
  const find = (): string[] =>
    (loadAgencyConfig(root, home).worktree.copy ?? [])
      .map((file) => path.relative(worktree, path.resolve(worktree, file)))
      // Through a link, the path would lead to the original, or out of the worktree.
      .filter((file) => realPath(path.join(worktree, file)) === path.join(realPath(worktree), file))
      .filter((file) => isSame(path.join(worktree, file), realPath(path.join(root, file))));
  return ifPossible('compare the copied files', find) ?? [];
}

function isSame(copy: string, original: string): boolean {
  const [one, other] = [copy, original].map((file) => lstatSync(file, { throwIfNoEntry: false }));
  if (!one || !other || copy === original) return false;
  if (one.isDirectory() && other.isDirectory()) {
    return readdirSync(copy).every((name) => isSame(path.join(copy, name), path.join(original, name)));
  }
  if (one.isSymbolicLink() && other.isSymbolicLink()) return readlinkSync(copy) === readlinkSync(original);
  const areAlike = one.isFile() && other.isFile() && one.size === other.size;
  return areAlike && readFileSync(copy).equals(readFileSync(original));
}

/** Whether a path is one of these, or a folder with nothing else in it. */
function holdsOnly(worktree: string, file: string, paths: string[]): boolean {
  if (paths.includes(file)) return true;
  if (!paths.some((each) => each.startsWith(`${file}/`))) return false;
  return readdirSync(path.join(worktree, file)).every((name) =>
    holdsOnly(worktree, `${file}/${name}`, paths),
  );
}
