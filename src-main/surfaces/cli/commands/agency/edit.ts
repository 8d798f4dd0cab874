import { taskFileOf } from '../../../../features/tasks/layout.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { action } from './action.ts';
import { runEditor } from './editor.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action('edit', async (flags: RepoFlag, word) => {
  const address = await taskAt(flags, word);
  const file = taskFileOf({ ...address.task, home: address.project_root });
  runEditor(process.env.EDITOR || process.env.VISUAL || 'vi', file);
  // A slip is best reported now, while it is fresh.
  readTask(address);
  return 0;
});
