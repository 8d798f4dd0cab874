import { statSync } from 'node:fs';
import path from 'node:path';
import type { Git } from './git.ts';

const ANYONE_EXECUTES = 0o111;

/** Those that can refuse each kind of commit. */
export const GUARDS = {
  merge: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'],
  squash: ['pre-commit', 'prepare-commit-msg', 'commit-msg'],
};
export const HOOKS_OF_A_MERGE = [...GUARDS.merge, ...GUARDS.squash, 'post-merge', 'post-commit'];

export async function hooksFolder(git: Git): Promise<string> {
  return path.resolve(git.folder, await git.run('rev-parse', '--git-path', 'hooks'));
}

export async function installedHooks(git: Git, names: string[]): Promise<string[]> {
  const folder = await hooksFolder(git);
  // People turn hooks off by pointing `core.hooksPath` at /dev/null.
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const modeOf = (name: string): number =>
    statSync(path.join(folder, name), { throwIfNoEntry: false })?.mode ?? 0;
  return names.filter((name) => (modeOf(name) & ANYONE_EXECUTES) !== 0);
}
