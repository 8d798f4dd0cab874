import { refusal } from '../errors.ts';
import type { Git } from './git.ts';

/** Each costs a trial merge. The squashed commit is nearly always among the first few. */
const MAX_CANDIDATES = 50;
/** How git answers a flag that it does not know. */
const EXIT_USAGE = 129;

export type Trial = { tree: string } | { conflicts: string[] } | 'unsupported';

/** Merges in the object store alone, so that no checkout is touched. */
export async function tryMerge(git: Git, ours: string, theirs: string): Promise<Trial> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const result = await git.start(args);
  const [tree, ...conflicts] = result.stdout.split('\0').filter(Boolean);
  if (tree && !result.failed) return { tree };
  if (tree && result.exitCode === 1) return { conflicts };
  if (result.exitCode === EXIT_USAGE) return 'unsupported';
  throw git.failure(args, result);
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.run('rev-parse', `${commit}^{tree}`);
}

export async function mergeBase(git: Git, base: string, tip: string): Promise<string> {
  const commit = await git.ask('merge-base', base, tip);
  if (commit) return commit;
  throw refusal(
    'merge',
    'the task has no history in common with its base branch. Rebase it onto that branch',
  );
}

/** Whether the base has had all that `tip` changed: merged, squashed or picked, and even if changed again since. */
export async function isMergedInto(git: Git, base: string, tip: string): Promise<boolean> {
  const fork = await git.ask('merge-base', base, tip);
  if (fork === null) return false;
  if (fork === tip) return true;

  const changed = await git.fields('diff', '--name-only', '--no-renames', '-z', fork, tip);
  // Commits that undo each other change nothing, and yet no other branch has what they held.
  if (changed.length === 0) return false;
  if (await addsNothingTo(git, base, tip)) return true;

  const paths = changed.map((file) => `:(top,literal)${file}`).filter((file) => !file.includes('\n'));
  const input = [`${fork}..${base}`, '--', ...paths].join('\n');
  const touching = (await git.output(['rev-list', '--reverse', '--stdin'], { input }))
    .split('\n')
    .filter(Boolean);
  for (const candidate of touching.slice(0, MAX_CANDIDATES)) {
    if (await addsNothingTo(git, candidate, tip)) return true;
  }
  return false;
}

async function addsNothingTo(git: Git, commit: string, tip: string): Promise<boolean> {
  const trial = await tryMerge(git, commit, tip);
  const merged = typeof trial === 'object' && 'tree' in trial ? trial.tree : await treeOf(git, tip);
  return merged === (await treeOf(git, commit));
}
