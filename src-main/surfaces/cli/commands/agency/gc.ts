import { addressOf } from '../../../../contract/tasks/requests.ts';
import { nameOf } from '../../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { changeTask } from '../../../../features/tasks/client/changing.ts';
import { ensureHost } from '../../../../features/tasks/client/host-client.ts';
import { readTasks } from '../../../../features/tasks/client/reading.ts';
import { isRefusal } from '../../../../features/tasks/errors.ts';
import type { TaskName } from '../../../../features/tasks/layout.ts';
import { action, printNotes } from './action.ts';
import { howToUndo } from './hints.ts';
import { folderOf, type RepoFlag } from './operand.ts';

export const run = action('gc', async (flags: RepoFlag) => {
  const { tasks } = await readTasks(await ensureHost(), folderOf(flags));
  const removed: TaskName[] = [];
  const kept: (TaskName & { reason: string })[] = [];
  const notes: string[] = [];
  let hasFailed = false;
  for (const task of tasks.filter((each) => each.status === 'merged' || each.was_merged)) {
    const { id, slug } = task;
    if (task.was_merged) {
      const reason = `${nameOf(task)} was not removed: ${task.base_branch} lacks some of its work, after a later commit or a revert`;
      kept.push({ id, slug, reason });
      continue;
    }
    try {
      const removal = await changeTask('task.remove', addressOf(task));
      notes.push(...removal.notes, howToUndo(removal.kept));
      removed.push({ id, slug });
    } catch (error) {
      // Another command has removed it meanwhile.
      if (isRefusal(error, 'taskNotFound')) continue;
      // Keeping work is what it is meant to do.
      hasFailed ||= !isRefusal(error, 'wouldLoseWork');
      kept.push({ id, slug, reason: errorMessage(error).replace('Use --force', 'Use rm --force') });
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
