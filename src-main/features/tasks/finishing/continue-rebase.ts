import { nameOf } from '../../../contract/tasks/tasks.ts';
import type { Git } from '../git/git.ts';
import { keepFiles } from '../git/kept.ts';
import { treeOf } from '../git/merged.ts';
import { findOpenWork } from '../git/open-work.ts';
import { snapshotOf, stageAll } from '../git/snapshot.ts';
import { readRecord, updateRecord } from '../lifecycle/record.ts';
import type { Task } from '../lifecycle/task.ts';
import { refusal } from '../refusals/refusal.ts';
import { finishSync, forSyncing, isCarrier } from '../worktrees/syncing.ts';

/** `tree` has the files with the conflict settled. `message` takes the place of that commit's own. */
export async function continueRebase(
  inside: Git,
  task: Task,
  tree: string,
  message?: string | null,
): Promise<void> {
  if (!(await inside.hasIdentity())) throw refusal('noIdentity');
  const { syncing } = readRecord(task);
  await stageAll(inside);
  if (syncing) {
    // A rebase that is cut short is undone whole, so how its conflicts were settled is kept apart.
    const settled = await keepFiles(inside, tree, syncing.work);
    updateRecord(task, { syncing: { ...syncing, stopped_at: undefined, settled } });
    if (tree !== (await treeOf(inside, 'HEAD'))) await commitSettled(inside, message);
  }

  const args = ['rebase', '--continue'];
  const result = await forSyncing(inside).start(args);
  if (result.isTerminated) throw inside.failure(args, result);
  const open = (await findOpenWork(inside))?.openWork;
  if (!open) return syncing && finishSync(inside, task, syncing);

  if (syncing) updateRecord(task, { syncing: { ...syncing, stopped_at: await snapshotOf(inside) } });
  if (open.conflicts.length === 0) throw inside.failure(args, result);
  throw refusal('nextConflict', { task: nameOf(task), files: open.conflicts });
}

/** As git would commit it, except that git takes a subject such as "#12 Mend it" for a comment. */
async function commitSettled(inside: Git, message?: string | null): Promise<void> {
  const commit = ['commit', '--quiet', '--no-verify', '--cleanup=whitespace'];
  await inside.run(...commit, '--reuse-message=REBASE_HEAD');
  if (message && !(await isCarrier(inside, 'HEAD'))) {
    await inside.output([...commit, '--amend', '--file=-'], { input: message });
  }
}
