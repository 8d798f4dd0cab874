import path from 'node:path';
import type { Git } from './git.ts';

/** The commands that make a commit. `checkout` and `reset` only move HEAD to one that exists. */
const MAKES_COMMIT =
  /^(commit|cherry-pick|revert|am)\b|^(rebase|pull)[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|^(merge|pull)[^:]*: Merge made/;

/** Every commit that a linked worktree has been on. */
export async function commitsVisited(git: Git, adminFolder: string): Promise<string[]> {
  return (await readReflog(git, adminFolder)).map(({ commit }) => commit);
}

export async function commitsMadeIn(git: Git, adminFolder: string): Promise<Set<string>> {
  const made = (await readReflog(git, adminFolder)).filter(({ action }) => MAKES_COMMIT.test(action));
  return new Set(made.map(({ commit }) => commit));
}

/** Git has these even when the worktree's folder is gone. */
async function readReflog(git: Git, adminFolder: string): Promise<{ commit: string; action: string }[]> {
  const head = `worktrees/${path.basename(adminFolder)}/HEAD`;
  const format = ['--walk-reflogs', '--no-show-signature', '--format=%H %gs'];
  const log = await git.output(['log', ...format, '--ignore-missing', head, '--']);
  return [...log.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = '', action = '']) => ({ commit, action }));
}
