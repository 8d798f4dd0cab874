import { addressOf } from '../../../../contract/tasks/requests.ts';
import { isLive, KEEP_DAYS, nameKeptFiles, nameOf } from '../../../../contract/tasks/tasks.ts';
import type { RemovedTask, TaskSummary } from '../../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import type { TaskName } from '../../../../features/tasks/layout.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { hasLanded } from '../../../../features/tasks/lifecycle/landed.ts';
import { taskList } from '../../../../features/tasks/operations/list.ts';
import { removeTask } from '../../../../features/tasks/operations/remove.ts';
import { describeWorkAtRisk } from '../../../../features/tasks/refusals/messages.ts';
import { hasCodeOf, isRefusal, reword } from '../../../../features/tasks/refusals/refusal.ts';
import { ifPossible } from '../../../../system/log.ts';
import { action, oneLine, printNotes } from './action.ts';
import { folderOf, taskAt, type RepoFlag } from './operand.ts';

export const remove = action(
  'rm',
  async (flags: RepoFlag & { force?: boolean; leftovers?: boolean }, word) => {
    const request = { ...(await taskAt(flags, word)), force: flags.force, leftovers: flags.leftovers };
    const { id, slug, kept, notes } = await removeTask.run(request, THIS_PROCESS);
    return oneLine(`${id} ${slug} Removed`, { id, slug, kept, notes: [...notes, howToUndo(kept)] }, true);
  },
);

export const gc = action('gc', async (flags: RepoFlag & { leftovers?: boolean }) => {
  const { tasks } = await taskList.run({ project_root: folderOf(flags) }, THIS_PROCESS);
  const removed: TaskName[] = [];
  const kept: (TaskName & { reason: string })[] = [];
  const notes: string[] = [];
  let hasFailed = false;
  for (const task of tasks) {
    const { id, slug } = task;
    if (!(await isMerged(task))) {
      if (!task.was_merged) continue;
      const reason = `${nameOf(task)} was not removed: ${task.base_branch} lacks some of its work, after a later commit or a revert`;
      kept.push({ id, slug, reason });
      continue;
    }
    try {
      const removal = await removeTask.run({ ...addressOf(task), leftovers: flags.leftovers }, THIS_PROCESS);
      notes.push(...removal.notes, howToUndo(removal.kept, `${nameOf(task)}’s`));
      removed.push({ id, slug });
    } catch (error) {
      if (isRefusal(error, 'olderHost')) throw error;
      // Another command has removed it meanwhile.
      if (isRefusal(error, 'taskNotFound')) continue;
      // Keeping work is what it is meant to do.
      hasFailed ||= !hasCodeOf(error, 'wouldLoseWork');
      const reason = reword(error, { workAtRisk: (facts) => describeWorkAtRisk(facts, 'rm ') }) ?? error;
      kept.push({ id, slug, reason: errorMessage(reason) });
    }
  }

  const summary = `${plural(removed.length, 'merged task')} removed${kept.length > 0 ? `, ${kept.length} kept` : ''}`;
  return {
    code: hasFailed ? 'failed' : 'ok',
    summary,
    facts: { removed, kept, notes },
    changed: removed.length > 0,
    failed: hasFailed,
    exitCode: hasFailed ? 1 : 0,
    render() {
      for (const { id, slug } of removed) process.stdout.write(`${id} ${slug} Removed\n`);
      printNotes([...kept.map(({ reason }) => reason), ...notes]);
      if (removed.length === 0) process.stdout.write(`${summary}\n`);
    },
  };
});

/** By Honk, or by anything else that gave its base all its work. */
async function isMerged(task: TaskSummary): Promise<boolean> {
  if (task.status === 'merged') return true;
  if (task.status === 'draft' || isLive(task.status)) return false;
  return (
    (await ifPossible(`tell whether ${nameOf(task)} is merged`, async () =>
      hasLanded(readTask(addressOf(task))),
    )) ?? false
  );
}

function howToUndo(kept: RemovedTask, whose = 'Its'): string {
  const files = kept.file_count > 0 ? `, with ${nameKeptFiles(kept)}` : '';
  const dropped =
    kept.dropped.length > 0
      ? ` Only the task’s own ${kept.dropped.join(', ')} went for good: a tool rebuilds such files, or your main checkout still has the same.`
      : '';
  return `${whose} prompt and any commits are kept for ${KEEP_DAYS} days${files}.${dropped} To undo this: honk agency restore ${nameOf(kept)}`;
}
