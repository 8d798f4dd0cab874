import { isLive } from '../../../contract/tasks/tasks.ts';
import type { Repository } from '../git/repository.ts';
import { except, readCatalog } from './catalog.ts';
import { knownRepositories } from './known-projects.ts';
import { readRecord, updateRecord } from './record.ts';
import { stateWithoutSession, type RunningTask } from './summary.ts';
import { readFields, writeStatus, type Task } from './task.ts';

// A task is interrupted when its agent ended only because its host did.

/** For a host that is stopped. One that is killed needs no mark, since its records still say "running". */
export function markInterrupted(task: Task): void {
  updateRecord(task, { interrupted: true });
}

/** Those without a run here that are interrupted, or whose agent is still alive outside this host. */
export async function tasksWithoutHost(repository: Repository, running: RunningTask[]): Promise<Task[]> {
  const withAgents = running.map(({ task }) => task);
  const tasks = except(readCatalog(repository).tasks, withAgents);
  const states = await Promise.all(tasks.map(stateWithoutSession));
  return tasks.filter((_task, index) => states[index]?.interrupted || states[index]?.status === 'running');
}

export async function forgetInterruption(task: Task): Promise<void> {
  if (!(await stateWithoutSession(task)).interrupted) return;
  const { run } = readRecord(task);
  const stopped = run && { ...run, status: 'stopped' as const, exit_code: null, attention: null };
  updateRecord(task, { interrupted: undefined, run: stopped });
  if (isLive(readFields(task).status)) writeStatus(task, 'stopped');
}

export async function forgetInterruptions(runsIn: (repository: Repository) => RunningTask[]): Promise<void> {
  for (const repository of knownRepositories()) {
    for (const task of await tasksWithoutHost(repository, runsIn(repository))) await forgetInterruption(task);
  }
}
