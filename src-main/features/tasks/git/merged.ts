import { refusal } from '../refusals/refusal.ts';
import type { Git } from './git.ts';
import { pathsChanged, type Step } from './step.ts';
import { tryReplay } from './trial.ts';

// Whether one commit has the work of others. It goes by the files, since history does not show a squash or a revert.

/** Each costs a trial merge. The squashed commit is nearly always among the first few. */
const MAX_CANDIDATES = 50;

/** The files in which a commit does not have some work. */
export interface Gaps {
  /** They are as they were before it. */
  lacking: string[];
  /** They have something else in its place. */
  differing: string[];
}

export const NO_GAPS: Gaps = { lacking: [], differing: [] };

export function filesOf({ lacking, differing }: Gaps): string[] {
  return [...new Set([...lacking, ...differing])];
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.run('rev-parse', `${commit}^{tree}`);
}

export async function mergeBase(git: Git, base: string, tip: string): Promise<string> {
  const commit = await git.ask('merge-base', base, tip);
  if (commit) return commit;
  throw refusal('noCommonHistory');
}

/** The files in which `holder` lacks the work, found by trying the work's changes on it. */
export async function gapsIn(git: Git, holder: string, work: Step): Promise<Gaps> {
  const unlikeEnd = new Set(await pathsChanged(git, { from: holder, to: work.to }));
  const suspects = (await pathsChanged(git, work)).filter((file) => unlikeEnd.has(file));
  if (suspects.length === 0) return NO_GAPS;

  const trial = await tryReplay(git, holder, work);
  if (!trial) return { lacking: [], differing: suspects };
  const changed = await pathsChanged(git, { from: holder, to: trial.tree });
  return { lacking: changed.filter((file) => !trial.conflicts.includes(file)), differing: trial.conflicts };
}

/**
 * The files that `holder` has as the work had them part of the way. A file that one commit added and the next
 * deleted is no part of the work's changes, and yet a squash between the two has put it there.
 */
export async function outdatedIn(git: Git, holder: string, work: Step): Promise<string[]> {
  const unlikeEnd = await pathsChanged(git, { from: holder, to: work.to });
  const unlikeStart = new Set(await pathsChanged(git, { from: holder, to: work.from }));
  const suspects = unlikeEnd.filter((file) => unlikeStart.has(file));
  const outdated = new Set<string>();
  for (const commit of await commitsTouching(git, work, suspects, '--ancestry-path')) {
    const { lacking } = await gapsIn(git, holder, { from: commit, to: work.to });
    for (const file of lacking) outdated.add(file);
  }
  return suspects.filter((file) => outdated.has(file));
}

/** Whether `holder` has all of the work, as it was at its end. */
export async function hasWork(git: Git, holder: string, work: Step): Promise<boolean> {
  // Commits that undo each other change nothing, and yet no other branch has what they held.
  if ((await pathsChanged(git, work)).length === 0) return false;
  if (filesOf(await gapsIn(git, holder, work)).length > 0) return false;
  return (await outdatedIn(git, holder, work)).length === 0;
}

/** Whether one of the base's own commits since the work began had all of it, as a squash has. */
export async function onceHadWork(git: Git, base: string, work: Step): Promise<boolean> {
  const files = await pathsChanged(git, work);
  const candidates = await commitsTouching(git, { from: work.from, to: base }, files, '--reverse');
  for (const candidate of candidates.slice(0, MAX_CANDIDATES)) {
    if (await hasWork(git, candidate, work)) return true;
  }
  return false;
}

/** Of the files that now differ from the work, those in which the work had been reverted before they were edited. */
export async function undoneFirst(git: Git, since: Step, work: Step, files: string[]): Promise<string[]> {
  const open = new Set(files);
  const undone = new Set<string>();
  const commits = await commitsTouching(git, since, files, '--reverse', '--first-parent');
  for (const commit of commits.slice(0, MAX_CANDIDATES)) {
    if (open.size === 0) break;
    const { lacking, differing } = await gapsIn(git, commit, work);
    for (const file of open) {
      if (differing.includes(file)) open.delete(file);
      else if (lacking.includes(file)) undone.add(file);
      else undone.delete(file);
    }
  }
  return [...undone];
}

async function commitsTouching(
  git: Git,
  { from, to }: Step,
  files: string[],
  ...flags: string[]
): Promise<string[]> {
  if (files.length === 0) return [];
  // Git reads them a line at a time. With none, it lists every commit.
  const paths = files.some((file) => file.includes('\n')) ? [] : files.map((file) => `:(top,literal)${file}`);
  const input = [`${from}..${to}`, '--', ...paths].join('\n');
  const commits = await git.output(['rev-list', ...flags, '--full-history', '--stdin'], { input });
  return commits.split('\n').filter(Boolean);
}
