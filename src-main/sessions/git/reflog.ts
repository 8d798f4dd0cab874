import { readGitFile } from './links.ts';

/** The commands that make a commit. One that only moves HEAD, as `checkout` and `reset` do, finds it there. */
const MAKES_COMMIT =
  /^(commit|cherry-pick|revert|am)\b|^(rebase|pull)[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|^(merge|pull)[^:]*: Merge made/;

interface Visit {
  commit: string;
  action: string;
}

/** Every commit that a checkout has been on. Some may have been pruned since. */
export function commitsVisited(adminFolder: string): string[] {
  return [...new Set(readVisits(adminFolder).map(({ commit }) => commit))];
}

export function commitsMadeIn(adminFolder: string): Set<string> {
  const makings = readVisits(adminFolder).filter(({ action }) => MAKES_COMMIT.test(action));
  return new Set(makings.map(({ commit }) => commit));
}

/** From the file, which is still there when the checkout's folder is not. */
function readVisits(adminFolder: string): Visit[] {
  const entries = readGitFile(adminFolder, 'logs', 'HEAD').matchAll(/^\w+ (\w+) [^\t\n]*\t?(.*)$/gm);
  return [...entries].map(([, commit = '', action = '']) => ({ commit, action }));
}
