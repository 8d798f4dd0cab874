import { KEEP_DAYS } from '../../../contract/tasks/tasks.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { trustedTime } from '../../../system/trusted-time.ts';
import type { Git } from './git.ts';

// Files that Honk is about to overwrite are first kept as a commit, on no branch. A ref saves it from git's pruning.

const KEPT = 'refs/agency/kept/';

/** Returns the commit. */
export async function keepFiles(git: Git, tree: string, parent: string): Promise<string> {
  await expireKeptFiles(git);
  const commit = await git.makeHiddenCommit(tree, [parent]);
  await git.run('update-ref', `${KEPT}${Date.now()}-${commit}`, commit);
  return commit;
}

export async function isKept(git: Git, commit: string): Promise<boolean> {
  const commits = await git.lines('for-each-ref', '--format=%(objectname)', KEPT);
  return commits.includes(commit);
}

async function expireKeptFiles(git: Git): Promise<void> {
  const isDueAt = (now: number) => (ref: string) =>
    Number.parseInt(ref.slice(KEPT.length)) < now - KEEP_DAYS * DAY_MS;
  const refs = await git.lines('for-each-ref', '--format=%(refname)', KEPT);
  const dueByClock = refs.filter(isDueAt(Date.now()));
  if (dueByClock.length === 0) return;
  const deletions = dueByClock.filter(isDueAt(trustedTime())).map((ref) => `delete ${ref}\n`);
  await git.output(['update-ref', '--stdin'], { input: deletions.join('') });
}
