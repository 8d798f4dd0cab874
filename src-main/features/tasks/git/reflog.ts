import path from 'node:path';
import type { Git } from './git.ts';

/** The commands that make a commit. One that only moves HEAD, as `checkout` and `reset` do, finds it there. */
const MAKES_COMMIT =
  /^(commit|cherry-pick|revert|am)\b|^(rebase|pull)[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|^(merge|pull)[^:]*: Merge made/;

interface Visit {
  commit: string;
  action: string;
}

/** Every commit that a linked worktree has been on. */
export async function commitsVisited(git: Git, adminFolder: string): Promise<string[]> {
  return (await readVisits(git, adminFolder)).map(({ commit }) => commit);
}

export async function commitsMadeIn(git: Git, adminFolder: string): Promise<Set<string>> {
  const makings = (await readVisits(git, adminFolder)).filter(({ action }) => MAKES_COMMIT.test(action));
  return new Set(makings.map(({ commit }) => commit));
}

/** Git has these even when the worktree's folder is gone. */
async function readVisits(git: Git, adminFolder: string): Promise<Visit[]> {
  const head = `worktrees/${path.basename(adminFolder)}/HEAD`;
  const format = ['--walk-reflogs', '--no-show-signature', '--format=%H %gs'];
  const log = await git.output(['log', ...format, '--ignore-missing', head, '--']);
  return [...log.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = '', action = '']) => ({ commit, action }));
}
