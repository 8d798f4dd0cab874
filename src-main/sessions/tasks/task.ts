import { Git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { TaskFields, TaskFile } from './task-file.ts';

export interface Task extends TaskFile, TaskFields {
  repository: Repository;
}

/** Git in the checkout that holds the task. `env` is the caller's, which git's hooks may need. */
export function gitFor({ home }: Task, env?: NodeJS.ProcessEnv): Git {
  return new Git(home, env);
}
