import type { Git } from './git.ts';
import type { Step } from './step.ts';

// Merges in the object store alone, so that no checkout is touched.

const MERGE_TREE = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'];
/** How git answers a flag that it does not know. */
export const EXIT_USAGE = 129;
/** Git's own way to merge a file, as the command of a merge driver. */
const PLAIN_DRIVER = 'git merge-file --quiet %A %O %B';

/** With conflicts, the tree holds their markers. */
export interface Trial {
  tree: string;
  conflicts: string[];
}

/** Null when git is older than 2.38, and cannot. */
export async function tryMerge(
  git: Git,
  ours: string,
  theirs: string,
  overrides: string[] = [],
): Promise<Trial | null> {
  const args = [...overrides, ...MERGE_TREE, ours, theirs];
  const result = await git.start(args);
  const [tree, ...conflicts] = result.stdout.split('\0').filter(Boolean);
  const hasAnswered = !result.failed || result.exitCode === 1;
  if (tree && hasAnswered) return { tree, conflicts };
  if (result.exitCode === EXIT_USAGE) return null;
  throw git.failure(args, result);
}

/** Makes on `onto` the changes between two commits, whatever history the three share. */
export async function tryReplay(git: Git, onto: string, { from, to }: Step): Promise<Trial | null> {
  // Git can be told the common ancestor only since 2.40, so both sides are made children of it.
  const ours = await git.makeHiddenCommit(onto, [from]);
  const theirs = await git.makeHiddenCommit(to, [from]);
  return tryMerge(git, ours, theirs, await withoutDrivers(git));
}

/** A driver such as `ours` calls a file merged while it drops one side's changes. */
async function withoutDrivers(git: Git): Promise<string[]> {
  const keys = await git.ask('config', '--name-only', '--get-regexp', String.raw`^merge\..+\.driver$`);
  return (keys?.split('\n') ?? []).flatMap((key) => ['-c', `${key}=${PLAIN_DRIVER}`]);
}
