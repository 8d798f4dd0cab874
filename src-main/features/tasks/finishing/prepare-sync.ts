import path from 'node:path';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import type { Git } from '../git/git.ts';
import { mergeBase, treeOf } from '../git/merged.ts';
import { snapshotOf } from '../git/snapshot.ts';
import { standInForBase } from '../git/squash.ts';
import { saveStaged } from '../git/staged.ts';
import { locksIn, statOf } from '../git/step.ts';
import { tryMerge } from '../git/trial.ts';
import { hiddenEdits } from '../git/working-files.ts';
import { branchOf } from '../layout.ts';
import { latestSquash } from '../lifecycle/merge-state.ts';
import type { Task } from '../lifecycle/task.ts';
import { isRefusal, refusal } from '../refusals/refusal.ts';
import { CARRIER_SUBJECT, filesOfSync, type Syncing } from '../worktrees/syncing.ts';
import { commitAll } from './commit.ts';
import { refuseIfMarked } from './conflicts.ts';

/** Refuses what can be foreseen, and then puts the task's edits into a commit. */
export async function prepareSync(
  inside: Git,
  task: Task,
  base: string,
  isRebase: boolean,
): Promise<Syncing> {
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
  const squashed = await latestSquash(inside, task, base, head);
  const staged = await saveStaged(inside);
  const syncing = {
    ref,
    head,
    work: carrier,
    is_carried: hasEdits,
    staged,
    base,
    squashed,
    is_rebase: isRebase,
  };
  await refuseIfOverwriting(inside, task, syncing);

  const standIn = await standInForBase(inside, syncing);
  const mergesCleanly = async (commit: string): Promise<boolean> =>
    (await tryMerge(inside, commit, standIn))?.conflicts.length === 0;
  if (!hasEdits || ((await mergesCleanly(carrier)) && (await mergesCleanly(head)))) return syncing;
  // Whoever settles the conflict leaves this commit in the history, so it has to pass the hooks.
  await refuseIfMarked(inside, task, tree);
  await commitAll(inside, task, {}).catch((error: unknown) => {
    throw isRefusal(error, 'commitRefused')
      ? refusal('editsNotCommitted', { task: nameOf(task), cause: error.message })
      : error;
  });
  return { ...syncing, work: await inside.run('rev-parse', 'HEAD'), is_carried: false };
}

/** Git overwrites an ignored file, such as an `.env`, when it passes through a commit that has one of that name. */
async function refuseIfOverwriting(inside: Git, task: Task, syncing: Syncing): Promise<void> {
  const carried = new Set(await inside.fields('ls-tree', '-r', '-z', '--name-only', syncing.work));
  const overlooked = new Set(await hiddenEdits(inside));
  const isAtRisk = (file: string): boolean => {
    const stats = statOf(inside, file);
    if (overlooked.has(file)) return true;
    if (stats?.isDirectory()) return ![...carried].some((each) => isWithin(file, each));
    if (stats) return !carried.has(file);
    // A file may have the place of one of its folders.
    const parent = path.dirname(file);
    return parent !== '.' && !statOf(inside, parent)?.isDirectory() && isAtRisk(parent);
  };
  const files = [...new Set(await filesOfSync(inside, syncing))].filter(isAtRisk);
  if (files.length > 0) {
    throw refusal('syncWouldOverwrite', { task: nameOf(task), files, worktree: inside.folder });
  }
}
