import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { KEEP_DAYS } from '../../../contract/tasks/tasks.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import type { Git } from '../git/git.ts';
import { removeDeadLocks } from '../git/half-step.ts';
import { keepFiles } from '../git/kept.ts';
import { adminFolderOf, realPath } from '../git/links.ts';
import { findOpenWork } from '../git/open-work.ts';
import { restoreFiles, snapshotOf } from '../git/snapshot.ts';
import { standInForBase } from '../git/squash.ts';
import { restage } from '../git/staged.ts';
import { pathsChanged } from '../git/step.ts';
import { tryMerge } from '../git/trial.ts';
import { worktreeOf } from '../layout.ts';
import { readRecord, updateRecord, type TaskRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { awaitGit } from '../processes/running-git.ts';
import { hasWorktree } from './relink.ts';

// How a sync ends: finished, undone, or left open at a conflict. While git works, the task's uncommitted edits are in a
// commit on its branch. So they are merged like the rest, and no kill and no `git merge --abort` can lose them.

export type Syncing = NonNullable<TaskRecord['syncing']>;

/** Of the commit that only carries the edits through a sync. */
export const CARRIER_SUBJECT = 'Uncommitted work, carried through a sync';

/** A git that opens no editor, and moves no other branch. What rerere settles stays unstaged, and so shows as a conflict. */
export function forSyncing(git: Git): Git {
  const withoutEditor = git.withVariables({ GIT_EDITOR: ':' });
  return withoutEditor.withSetting('rebase.updateRefs', 'false').withSetting('rerere.autoUpdate', 'false');
}

/** Finishes or undoes a sync that was cut short, and forgets one that plain git has ended. Returns notes. */
export async function settleSync(git: Git, task: Task): Promise<string[]> {
  const { syncing } = readRecord(task);
  if (!syncing || !hasWorktree(task)) return [];
  const inside = git.at(worktreeOf(task));
  if (!syncing.stopped_at) {
    await awaitGit(({ folder }) => isWithin(realPath(inside.folder), folder));
    await removeDeadLocks(inside);
    rmSync(path.join(task.repository.gitFolder ?? '', `${syncing.ref}.lock`), { force: true });
  }

  const tip = await inside.commitOf(syncing.ref);
  if (syncing.stopped_at) {
    const isStillOpen = tip === syncing.work && (await findOpenWork(inside)) !== null;
    if (!isStillOpen) updateRecord(task, { syncing: undefined });
    return [];
  }
  if (tip === syncing.head || tip === syncing.work) {
    return ['A sync that was cut short has been undone.', ...(await undoSync(inside, task, syncing))];
  }
  await finishSync(inside, task, syncing);
  return [];
}

/** For when git has moved the branch. The edits become uncommitted again. */
export async function finishSync(inside: Git, task: Task, syncing: Syncing): Promise<void> {
  await leaveOpenWork(inside, syncing);
  if (syncing.is_carried) await dropCarrier(inside, syncing);
  if (syncing.is_carried || syncing.work === syncing.head) await restage(inside, syncing.staged);
  const { base_commit: began, merged } = readRecord(task);
  const hasNoWork = began === syncing.head && !merged;
  updateRecord(task, { syncing: undefined, ...(hasNoWork && { base_commit: syncing.base }) });
}

/** Brings back the branch and the files from before the sync. Files that it never touched stay as they are. */
export async function undoSync(inside: Git, task: Task, syncing: Syncing): Promise<string[]> {
  const { ref, head, work, stopped_at: asGitLeftThem } = syncing;
  const now = await snapshotOf(inside);
  const touchable = new Set(await filesOfSync(inside, syncing));
  const files = (await pathsChanged(inside, { from: work, to: now })).filter((file) => touchable.has(file));
  const mayHoldEdits = files.length > 0 && now !== asGitLeftThem;
  const kept = mayHoldEdits ? await keepFiles(inside, now, work) : undefined;

  // From here on, a kill leaves a sync that was cut short.
  updateRecord(task, { syncing: { ...syncing, stopped_at: undefined } });
  await restoreFiles(inside, work, files);
  await leaveOpenWork(inside, syncing);
  if (work !== head) await inside.run('update-ref', '-m', 'reset: undo a sync', ref, head);
  await restage(inside, syncing.staged);
  updateRecord(task, { syncing: undefined });
  const commit = syncing.settled ?? kept;
  return commit ? [noteOnKept(commit)] : [];
}

export function noteOnKept(commit: string): string {
  return `Its files as they were before that are kept for ${KEEP_DAYS} days, as the commit ${commit}.`;
}

/** A rebase goes back to the base and passes through every commit. A merge writes only what it changes. */
export async function filesOfSync(git: Git, syncing: Syncing): Promise<string[]> {
  const { work, base, is_rebase: isRebase } = syncing;
  const trial = await tryMerge(git, work, await standInForBase(git, syncing));
  const merged = trial ? await pathsChanged(git, { from: work, to: trial.tree }) : [];
  if (trial && !isRebase) return merged;
  const names = ['--format=', '--name-only', '--no-renames', '--no-show-signature', '-m', '-z'];
  return [...merged, ...(await git.fields('log', ...names, `${work}...${base}`, '--'))];
}

async function leaveOpenWork(inside: Git, { ref, is_rebase: isRebase }: Syncing): Promise<void> {
  if (!isRebase) {
    await inside.run('merge', '--quit');
    return;
  }
  // `git rebase --quit` gives up on a folder that a killed git had only begun to fill.
  const stateFolder = path.join(adminFolderOf(inside.folder) ?? inside.folder, 'rebase-merge');
  if (!existsSync(stateFolder)) return;
  await inside.run('symbolic-ref', 'HEAD', ref);
  rmSync(stateFolder, { recursive: true });
}

async function dropCarrier(inside: Git, syncing: Syncing): Promise<void> {
  const tip = await inside.run('rev-parse', syncing.ref);
  const without = await (syncing.is_rebase
    ? parentOfCarrier(inside, tip)
    : mergeWithoutCarrier(inside, syncing, tip));
  // By the reflog's words, Honk later tells the commits that the task made from those that it only moved to.
  const isNewMerge = !syncing.is_rebase && without !== syncing.base;
  const words = isNewMerge ? 'merge: Merge made by a sync' : 'reset: uncommit the edits';
  if (without) await inside.run('update-ref', '-m', words, syncing.ref, without, tip);
}

/** Null when the rebase dropped it, since the base has the same edits. */
async function parentOfCarrier(git: Git, tip: string): Promise<string | null> {
  return (await isCarrier(git, tip)) ? git.commitOf(`${tip}^`) : null;
}

export async function isCarrier(git: Git, commit: string): Promise<boolean> {
  return (
    (await git.run('log', '--max-count=1', '--no-show-signature', '--format=%s', commit, '--')) ===
    CARRIER_SUBJECT
  );
}

/** The same merge of the task's commits alone. Null when `tip` is not the merge of the carrier. */
async function mergeWithoutCarrier(git: Git, syncing: Syncing, tip: string): Promise<string | null> {
  const { head, work, base } = syncing;
  const isMergeOfCarrier =
    (await git.commitOf(`${tip}^`)) === work && (await git.commitOf(`${tip}^2`)) === base;
  if (!isMergeOfCarrier) return null;
  const standIn = await standInForBase(git, syncing);
  if (await git.contains(standIn, head)) return base;
  const trial = await tryMerge(git, head, standIn);
  if (!trial) return null;
  const message = await git.run('log', '--max-count=1', '--no-show-signature', '--format=%B', tip);
  const signing = (await git.isOn('commit.gpgSign')) ? ['--gpg-sign'] : [];
  return git.run('commit-tree', ...signing, '-m', message, '-p', head, '-p', base, trial.tree);
}
