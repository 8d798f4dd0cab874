import { spawnSync } from 'node:child_process';
import { taskFileOf } from '../../../../features/tasks/layout.ts';
import { readTask } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { forUsersProgram } from '../../../../system/node-variables.ts';
import { action } from './action.ts';
import { taskAt, type RepoFlag } from './operand.ts';

export const run = action('edit', async (flags: RepoFlag, word) => {
  const address = await taskAt(flags, word);
  const file = taskFileOf({ ...address.task, home: address.project_root });
  const editor = process.env.EDITOR || process.env.VISUAL || 'vi';
  const env = forUsersProgram(process.env);
  // By a shell, as git does, since the variable may hold arguments. The file's name stays one word.
  const { status, signal, error } = spawnSync('/bin/sh', ['-c', `${editor} "$@"`, 'sh', file], {
    stdio: 'inherit',
    env,
  });
  if (error) throw error;
  if (status !== 0) {
    throw new Error(
      `${editor} ended with ${signal ?? `exit code ${status}`}. Set EDITOR to the editor that you use`,
    );
  }
  // A slip is best reported now, while it is fresh.
  readTask(address);
  return 0;
});
