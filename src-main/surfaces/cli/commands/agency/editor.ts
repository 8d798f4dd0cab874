import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Git } from '../../../../features/tasks/git/git.ts';
import { forUsersProgram } from '../../../../system/node-variables.ts';
import { withTemporaryFolder } from '../../../../system/temporary-folder.ts';

/** Returns once the person has closed it. */
export function runEditor(editor: string, file: string): void {
  // By a shell, as git does, since the setting may hold arguments. The file's name stays one word.
  const { status, signal, error } = spawnSync('/bin/sh', ['-c', `${editor} "$@"`, 'sh', file], {
    stdio: 'inherit',
    env: forUsersProgram(process.env),
  });
  if (error) throw error;
  if (status === 0) return;
  throw new Error(
    `${editor} ended with ${signal ?? `exit code ${status}`}. Set EDITOR to the editor that you use`,
  );
}

/** In the editor that git uses in this repository. */
export async function editMessage(repository: string, message: string): Promise<string> {
  const editor = await new Git(repository).run('var', 'GIT_EDITOR');
  return withTemporaryFolder('message', async (folder) => {
    // Editors know a commit's message by this name.
    const file = path.join(folder, 'COMMIT_EDITMSG');
    writeFileSync(file, `${message}\n`);
    runEditor(editor, file);
    const edited = readFileSync(file, 'utf8');
    if (edited.trim() === '') throw new Error('the message is empty, so nothing was done');
    return edited;
  });
}
