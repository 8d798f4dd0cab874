import type { Git } from '../git/git.ts';
import { filesOf, gapsIn, hasWork, NO_GAPS, onceHadWork, undoneFirst, type Gaps } from '../git/merged.ts';
import { pathsChanged, pathsRenamed, type Step } from '../git/step.ts';
import { readRecord, type TaskRecord } from './record.ts';
import type { Task } from './task.ts';

export type LatestMerge = NonNullable<TaskRecord['merged']>;

/** `undone` means that the base was given the work, and has reverted some of it. Further edits on top are no revert. */
type MergeState = 'merged' | 'undone' | 'unmerged';

/** The state of the work up to `tip` in whichever of the bases, local or remote, has most of it. */
export async function mergeStateIn(git: Git, task: Task, bases: string[], tip: string): Promise<MergeState> {
  let best: MergeState = 'unmerged';
  for (const base of new Set(bases)) {
    const gaps =
      (await gapsSinceMerge(git, task, base, tip)) ?? (await gapsSinceOutsideSquash(git, base, tip));
    if (gaps?.lacking.length === 0) return 'merged';
    if (gaps) best = 'undone';
  }
  return best;
}

/**
 * Null when the base has not been given all the work up to `tip`. Otherwise, the files in which it has since
 * undone or changed that work.
 */
export async function gapsSinceMerge(git: Git, task: Task, base: string, tip: string): Promise<Gaps | null> {
  const { merged, base_commit: began = tip } = readRecord(task);
  if (merged?.tip === tip && (await isInHistory(git, base, merged.into))) {
    return gapsMadeBy(git, { from: merged.into, to: base }, { from: began, to: tip });
  }

  const fork = await git.ask('merge-base', base, tip);
  if (fork === null) return null;
  if (fork === tip) {
    // The task was synced with its base after the merge, so its own work ends at the tip that was merged.
    if (merged && (await isInHistory(git, tip, merged.into)) && (await git.commitOf(merged.tip))) {
      return gapsMadeBy(git, { from: merged.into, to: base }, { from: began, to: merged.tip });
    }
    const isBeginningKnown = await isInHistory(git, tip, began);
    return isBeginningKnown ? gapsMadeBy(git, { from: tip, to: base }, { from: began, to: tip }) : NO_GAPS;
  }
  if (!(await hasWork(git, base, { from: fork, to: tip }))) return null;
  return (await lackingSinceMerge(git, task, base, tip)).length === 0 ? NO_GAPS : null;
}

/** The files in which `holder` lacks what the task has changed since its latest merge: by a commit, an amend or a rebase. */
export async function lackingSinceMerge(
  git: Git,
  task: Task,
  holder: string,
  tip: string,
): Promise<string[]> {
  const { merged } = readRecord(task);
  if (!merged || (await git.commitOf(merged.tip)) === null) return [];
  if (await isInHistory(git, tip, merged.into)) return lostInSync(git, merged, holder, tip);
  return filesOf(await gapsIn(git, holder, { from: merged.tip, to: tip }));
}

/** Git knows of no squash, so merging the base into the task brings back what the task had since deleted or put back. */
async function lostInSync(git: Git, merged: LatestMerge, holder: string, tip: string): Promise<string[]> {
  if (await git.contains(merged.into, merged.tip)) return [];
  const ownMerges = ['--first-parent', '--merges', '--reverse'];
  const syncs = await git.lines('rev-list', ...ownMerges, tip, `^${merged.into}`);
  for (const sync of syncs) {
    if (!(await git.contains(sync, merged.into))) continue;
    if (!(await git.contains(`${sync}^`, merged.tip))) return [];
    const { lacking } = await gapsIn(git, holder, { from: merged.tip, to: `${sync}^` });
    const changedSince = await pathsChanged(git, { from: sync, to: tip });
    return lacking.filter((file) => !changedSince.includes(file));
  }
  return [];
}

/** The gaps that the base's commits in `since` made, and not those that a hook or a driver made during the merge. */
async function gapsMadeBy(git: Git, since: Step, work: Step): Promise<Gaps> {
  const changed = new Set(await pathsChanged(git, since));
  if (changed.size === 0) return NO_GAPS;
  const gaps = await gapsIn(git, since.to, work);
  const differing = gaps.differing.filter((file) => changed.has(file));
  const lacking = [
    ...gaps.lacking.filter((file) => changed.has(file)),
    ...(await undoneFirst(git, since, work, differing)),
  ];
  const renamed = lacking.length > 0 ? await pathsRenamed(git, since) : [];
  return { lacking: lacking.filter((file) => !renamed.includes(file)), differing };
}

/** For a squash that a person or a forge made, and that the base has built on since. Null when there was none. */
async function gapsSinceOutsideSquash(git: Git, base: string, tip: string): Promise<Gaps | null> {
  const fork = await git.ask('merge-base', base, tip);
  if (fork === null) return null;
  const work = { from: fork, to: tip };
  const gaps = await gapsIn(git, base, work);
  // An edit that the base once tried and took back need not have come from this task.
  const isBuiltOn = gaps.lacking.length === 0 && gaps.differing.length > 0;
  return isBuiltOn && (await onceHadWork(git, base, work)) ? gaps : null;
}

/** The task's latest merge, unless the base has been reset to before it. */
export async function latestMerge(git: Git, task: Task, base: string): Promise<LatestMerge | null> {
  const { merged } = readRecord(task);
  if (!merged || (await git.commitOf(merged.tip)) === null) return null;
  if (await isInHistory(git, base, merged.into)) return merged;
  // A rebase of the base keeps the work, in other commits.
  return (await gapsSinceMerge(git, task, base, merged.tip)) ? merged : null;
}

/** The task's commit at that merge, if it was a squash and the task has only added commits since. */
export async function squashedTip(
  git: Git,
  merged: LatestMerge,
  base: string,
  tip: string,
): Promise<string | undefined> {
  if ((await git.contains(base, merged.tip)) || !(await git.contains(tip, merged.tip))) return undefined;
  return (await isInHistory(git, tip, merged.into)) ? undefined : merged.tip;
}

/** The same for its latest merge. */
export async function latestSquash(
  git: Git,
  task: Task,
  base: string,
  tip: string,
): Promise<string | undefined> {
  const merged = await latestMerge(git, task, base);
  return merged ? squashedTip(git, merged, base, tip) : undefined;
}

/** A commit that was only written down may have been pruned. */
export async function isInHistory(git: Git, head: string, commit: string): Promise<boolean> {
  if (head === commit) return true;
  return (await git.commitOf(commit)) !== null && git.contains(head, commit);
}
