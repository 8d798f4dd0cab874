import { nameOf } from '../../../contract/tasks/tasks.ts';
import { tipOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { keepFiles } from '../git/kept.ts';
import { mergeBase, treeOf } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { snapshotOf } from '../git/snapshot.ts';
import { editsInTheWay, locksIn } from '../git/step.ts';
import { followSubmodules } from '../git/submodules.ts';
import { tryMerge } from '../git/trial.ts';
import { uncommittedFiles } from '../git/working-files.ts';
import { branchOf } from '../layout.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { CARRIER_SUBJECT, finishSync, noteOnKept, settleSync, undoSync } from '../worktrees/syncing.ts';
import type { Syncing } from '../worktrees/syncing.ts';
import { commitAll, refuseIfMarked } from './commit.ts';
import { openOwnCheckout } from './own-checkout.ts';

/** These overrule any settings that would stop short of a commit, open an editor, or move other branches. */
const MERGE = ['merge', '--quiet', '--ff', '--no-squash', '--commit', '--no-edit', '--no-autostash'];
const REBASE = [
  '-c',
  'rebase.updateRefs=false',
  'rebase',
  '--quiet',
  '--merge',
  '--no-autosquash',
  '--no-autostash',
];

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
  if (await inside.contains('HEAD', base)) return { outcome: 'up_to_date', conflicts: [], notes };

  const syncing = await prepare(inside, task, base, isRebase);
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

/** Refuses what can be foreseen, and then puts the task's edits into a commit. */
async function prepare(inside: Git, task: Task, base: string, isRebase: boolean): Promise<Syncing> {
  const ref = await inside.ask('symbolic-ref', '--quiet', 'HEAD');
  const place = { task: nameOf(task), branch: branchOf(task), worktree: inside.folder };
  if (ref === null) throw refusal('onOtherBranch', { ...place, name: '' });
  const [lock] = locksIn(inside);
  if (lock) throw refusal('gitLocked', { file: lock });

  const head = await inside.run('rev-parse', 'HEAD');
  const tree = await snapshotOf(inside);
  const hasEdits = tree !== (await treeOf(inside, head));
  const makesCommit = hasEdits || (await mergeBase(inside, base, head)) !== head;
  if (makesCommit && !(await inside.hasIdentity())) throw refusal('noIdentity');
  const carrier = hasEdits ? await inside.run('commit-tree', '-m', CARRIER_SUBJECT, '-p', head, tree) : head;
  const trial = await tryMerge(inside, carrier, base);
  await refuseIfOverwriting(inside, task, { from: carrier, to: trial?.tree ?? base });

  const syncing = { ref, head, base, is_rebase: isRebase };
  const isClean =
    trial?.conflicts.length === 0 && (await tryMerge(inside, head, base))?.conflicts.length === 0;
  if (isClean || !hasEdits) return { ...syncing, work: carrier, is_carried: hasEdits };
  // Whoever settles the conflict leaves this commit in the history, so it has to pass the hooks.
  await refuseIfMarked(inside, task, tree);
  await commitAll(inside, task, {});
  return { ...syncing, work: await inside.run('rev-parse', 'HEAD'), is_carried: false };
}

/** Git would overwrite an ignored file, such as an `.env`, that the base has begun to track. */
async function refuseIfOverwriting(
  inside: Git,
  task: Task,
  step: { from: string; to: string },
): Promise<void> {
  const carried = new Set(await uncommittedFiles(inside));
  const files = (await editsInTheWay(inside, step)).filter((file) => !carried.has(file));
  if (files.length > 0) {
    throw refusal('syncWouldOverwrite', { task: nameOf(task), files, worktree: inside.folder });
  }
}

/** Returns the files that conflict. After any other failure, the task is as it was. */
async function runSync(inside: Git, task: Task, syncing: Syncing): Promise<string[]> {
  const { ref, head, work, base } = syncing;
  updateRecord(task, { syncing });
  try {
    if (syncing.is_carried) await inside.run('update-ref', '-m', 'commit: carry the edits', ref, work, head);
    await inside.run('reset', '--quiet');
    const message = `Merge ${task.base_branch} into ${branchOf(task)}`;
    const args = syncing.is_rebase ? [...REBASE, base] : [...MERGE, '-m', message, base];
    const result = await inside.start(args);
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
    'Settle each one in its file, so that the work of both sides survives, and leave no conflict markers.',
    'Do not abort, and do not commit: I will finish it.',
  ].join('\n');
}
