import { existsSync } from 'node:fs';
import path from 'node:path';
import { THIS_PROCESS } from '../../../../features/tasks/client/connection.ts';
import { realPath } from '../../../../features/tasks/git/links.ts';
import { WORKTREES } from '../../../../features/tasks/layout.ts';
import { except, findByWord, readCatalog } from '../../../../features/tasks/lifecycle/catalog.ts';
import { openRepository } from '../../../../features/tasks/lifecycle/known-projects.ts';
import { addressOfTask, type ExactAddress } from '../../../../features/tasks/lifecycle/task.ts';
import { runningTasks } from '../../../../features/tasks/operations/running.ts';

export interface RepoFlag {
  repo?: string;
}

/** The folder that a command is about. It need not exist: a task may outlive its repository. */
export function folderOf({ repo = '.' }: RepoFlag): string {
  const folder = path.isAbsolute(repo) ? path.resolve(repo) : path.resolve(workingFolder(), repo);
  const [outsideWorktree = folder] = folder.split(WORKTREES);
  return realPath(outsideWorktree);
}

export async function taskAt(flags: RepoFlag, word: string): Promise<ExactAddress> {
  const folder = folderOf(flags);
  const entries = await runningTasks.run(undefined, THIS_PROCESS);
  const running = entries.map((entry) => ({ ...entry, home: entry.project_root }));
  const strandedHere = running.filter(({ stranded, home }) => stranded && home === folder);
  if (strandedHere.length > 0 && !existsSync(folder)) {
    return addressOfTask(findByWord(strandedHere, word, { current: folder }));
  }

  const repository = openRepository(folder);
  const { tasks, unreadable } = readCatalog(repository);
  const onDisk = [...tasks, ...unreadable];
  const fileless = except(running, onDisk).filter(({ home }) => repository.homes.includes(home));
  return addressOfTask(findByWord([...onDisk, ...fileless], word, repository));
}

/** The shell still knows the name of a folder that was deleted under it. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch (error) {
    if (process.env.PWD) return process.env.PWD;
    throw new Error('this folder has been deleted. Change to another, or name one with --repo', {
      cause: error,
    });
  }
}
