import type { TaskOutcome } from '../../contract/tasks/tasks.ts';
import type { Feature } from '../../core/feature.ts';
import { TASK_EVENTS } from './alerts.ts';
import { TaskWatch } from './watch.ts';

/** Runs agents in git worktrees, from a prompt to a merge. */
export const tasks: Feature<typeof import('./operations.ts')> = {
  id: 'tasks',
  events: TASK_EVENTS,
  watch: (host) => new TaskWatch(host),
  status: { topic: 'Tasks', read: async () => (await import('./status.ts')).statusOfTasks() },
  operations: () => import('./operations.ts'),
};

/** A monitor may run for weeks with no task, so the host's protocol is loaded only for this. */
export async function restartTask(pid: number): Promise<TaskOutcome> {
  const client = await import('./client/host-client.ts');
  return client.restartTask(pid);
}

/** For the same reason, the reader of task files is loaded only once a task has a process. */
export async function titleOfTask(worktree: string): Promise<string | undefined> {
  const { titleAt } = await import('./lifecycle/task.ts');
  return titleAt(worktree);
}
