import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import type { TaskBrief, TaskStatus } from '../../../contract/tasks/tasks.ts';
import { Git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { TaskName, TaskPlace } from '../layout.ts';
import type { TaskFields, TaskFile } from './task-file.ts';

export interface Task extends TaskFile, TaskFields {
  repository: Repository;
}

/** An address that fits no other task. */
export interface ExactAddress extends TaskAddress {
  task: TaskName;
}

/** Git in the checkout that holds the task. `env` is the caller's, which git's hooks may need. */
export function gitFor({ home }: Task, env?: NodeJS.ProcessEnv): Git {
  return new Git(home, env);
}

export function briefOf({ id, slug, title }: Task, status: TaskStatus): TaskBrief {
  return { id, slug, title, status };
}

export function addressOfTask({ id, slug, home }: TaskPlace): ExactAddress {
  return { project_root: home, task: { id, slug } };
}
