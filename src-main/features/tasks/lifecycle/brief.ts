import type { TaskBrief } from '../../../contract/tasks/tasks.ts';
import { stateWithoutSession } from './summary.ts';
import { briefOf, type Task } from './task.ts';

/** For the result of a request that leaves the task running, or not, as it was. */
export async function briefNow(task: Task, run?: { brief: TaskBrief }): Promise<TaskBrief> {
  return run?.brief ?? briefOf(task, (await stateWithoutSession(task)).status);
}
