import { nameOf, statusName } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { plural } from '../../../../contract/text/quantities.ts';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { recoverTasks } from '../../../../features/tasks/operations/recover.ts';
import { action, printNotes } from './action.ts';
import { folderOf, type RepoFlag } from './operand.ts';

export const run = action('recover', async (flags: RepoFlag) => {
  const folder = flags.repo === undefined ? null : folderOf(flags);
  const { resumed, failed } = await recoverTasks.run({ project_root: folder }, THIS_PROCESS);
  const hasFailed = failed.length > 0;
  const wasNone = resumed.length === 0 && !hasFailed;
  const counts = `resumed ${plural(resumed.length, 'task')}${hasFailed ? `, and ${failed.length} failed` : ''}`;
  const summary = wasNone ? 'no task was interrupted' : counts;
  return {
    code: hasFailed ? 'failed' : 'ok',
    summary,
    facts: { resumed, failed },
    changed: resumed.length > 0,
    exitCode: hasFailed ? 1 : 0,
    failed: hasFailed,
    render() {
      if (wasNone) process.stdout.write(`${summary}\n`);
      for (const task of resumed) {
        const place = escapeControls(task.project_root);
        process.stdout.write(`${task.id} ${task.slug} ${statusName(task.status)} in ${place}\n`);
        printNotes(task.notes);
      }
      printNotes(
        failed.map((task) => `recover failed: ${nameOf(task)} in ${task.project_root}: ${task.reason}`),
      );
    },
  };
});
