import { nameOf } from '../../../contract/tasks/tasks.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { tipOfBase, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { keepFiles } from '../git/kept.ts';
import { mergeBase } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { snapshotOf } from '../git/snapshot.ts';
import { knowingSquash } from '../git/squash.ts';
import { followSubmodules } from '../git/submodules.ts';
import { syncMessage } from '../lifecycle/commit-messages.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import {
  finishSync,
  forSyncing,
  noteOnKept,
  settleSync,
  undoSync,
  type Syncing,
} from '../worktrees/syncing.ts';
import { openOwnCheckout } from './own-checkout.ts';
import { prepareSync } from './prepare-sync.ts';

/** These overrule any settings that would stop short of a commit, stash the edits or reorder the commits. */
const MERGE = ['merge', '--quiet', '--ff', '--no-squash', '--commit', '--no-edit', '--no-autostash'];
const REBASE = ['rebase', '--quiet', '--merge', '--no-autosquash', '--no-autostash'];

export interface Synced {
  /** `conflict` stays open, to be settled and committed, or aborted. */
  outcome: 'synced' | 'up_to_date' | 'conflict' | 'aborted';
  conflicts: string[];
  notes: string[];
}

/** Brings the base into the task. A sync that is open already is reported as it stands. */
export async function syncWithBase(task: Task, isRebase: boolean, env?: NodeJS.ProcessEnv): Promise<Synced> {
  const { inside, notes } = await openOwnCheckout(task, env);
  const open = await findOpenWork(inside);
  if (open) {
    const { command, conflicts } = open.openWork;
    const isSync = (command === 'merge' || command === 'rebase') && conflicts.length > 0;
    if (isSync) return { outcome: 'conflict', conflicts, notes };
    throw refusal('otherWorkIsOpen', { task: nameOf(task), ...open });
  }
  const base = await tipOfBase(inside, task.base_branch);
  notes.push(...(await notesOnOrigin(inside, task, base)));
  if (await inside.contains('HEAD', base)) return { outcome: 'up_to_date', conflicts: [], notes };

  const syncing = await prepareSync(inside, task, base, isRebase);
  const conflicts = await runSync(inside, task, syncing);
  const fork = await mergeBase(inside, base, syncing.head);
  notes.push(...(await followSubmodules(inside, { from: fork, to: base })));
  if (syncing.work !== syncing.head && !syncing.is_carried) {
    notes.push('Its uncommitted work was committed first, so that the conflict cannot lose it.');
  }
  return { outcome: conflicts.length > 0 ? 'conflict' : 'synced', conflicts, notes };
}

/** Also for a merge or a rebase that the agent or a person began with git. */
export async function abortSync(task: Task, env?: NodeJS.ProcessEnv): Promise<Synced> {
  const wasUnderWay = readRecord(task).syncing !== undefined;
  const { inside, notes } = await openOwnCheckout(task, env);
  const { syncing } = readRecord(task);
  const command = (await findOpenWork(inside))?.openWork.command;
  if (syncing) notes.push(...(await undoSync(inside, task, syncing)));
  else if (command === 'merge' || command === 'rebase') {
    notes.push(noteOnKept(await keepFiles(inside, await snapshotOf(inside), 'HEAD')));
    await inside.run(command, '--abort');
  } else if (!wasUnderWay || notes.length === 0) throw refusal('noSyncOpen', { task: nameOf(task) });
  return { outcome: 'aborted', conflicts: [], notes };
}

/** A pull request is judged against `origin`, and a sync goes by the local branch. */
async function notesOnOrigin(git: Git, { base_branch: name }: Task, base: string): Promise<string[]> {
  const newer = await git.count(...(await tipsOfBase(git, name)), `^${base}`, '^HEAD');
  if (newer === 0) return [];
  return [
    `Your own ${name} lacks ${plural(newer, 'commit')} of origin/${name}. Pull there, and sync again to bring that in.`,
  ];
}

/** Returns the files that conflict. After any other failure, the task is as it was. */
async function runSync(inside: Git, task: Task, syncing: Syncing): Promise<string[]> {
  const { ref, head, work, base } = syncing;
  updateRecord(task, { syncing });
  try {
    if (syncing.is_carried) await inside.run('update-ref', '-m', 'commit: carry the edits', ref, work, head);
    await inside.run('reset', '--quiet');
    // Git labels the base's side of a conflict with the name that it was given.
    const name = (await inside.commitOf(task.base_branch)) === base ? task.base_branch : base;
    const args = syncing.is_rebase ? [...REBASE, base] : [...MERGE, '-m', syncMessage(task), name];
    const result = await knowingSquash(forSyncing(inside), syncing, async (git) => git.start(args));
    if (!result.failed) {
      await finishSync(inside, task, syncing);
      return [];
    }
    const conflicts = (await findOpenWork(inside))?.openWork.conflicts ?? [];
    if (result.isTerminated || conflicts.length === 0) throw inside.failure(args, result);
    updateRecord(task, { syncing: { ...syncing, stopped_at: await snapshotOf(inside) } });
    return conflicts;
  } catch (error) {
    await settleSync(inside, task);
    throw error;
  }
}

/** What the agent is told of a conflict. It is not asked to commit, which some cannot do from their sandbox. */
export function promptToSettle({ base_branch: base }: Task, conflicts: string[]): string {
  return [
    `Bringing ${base} into this branch has stopped at conflicts in:`,
    ...conflicts.map((file) => `- ${file}`),
    '',
    'Resolve each one in its file, so that the work of both sides survives, and leave no conflict markers.',
    'Do not abort, and do not commit: I will finish it.',
  ].join('\n');
}
