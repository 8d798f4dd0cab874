import { isLive, type TaskList, type TaskSummary } from '../../../contract/tasks/tasks.ts';
import type { Repository } from '../git/repository.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { markedAgent } from '../processes/agent-mark.ts';
import { except, isSameTask, readCatalog } from './catalog.ts';
import { readRecord } from './record.ts';
import { isStillMerged } from './still-merged.ts';
import type { Task } from './task.ts';

export type TaskState = Pick<TaskSummary, 'status' | 'attention' | 'exit_code' | 'hung_up'> &
  Partial<Pick<TaskSummary, 'was_merged' | 'interrupted' | 'attached_by'>>;

/** A task whose agent has a session, and what only its host can tell. */
export interface RunningTask {
  task: Task;
  state: TaskState;
}

export async function listTasks(repository: Repository, running: RunningTask[] = []): Promise<TaskList> {
  const { tasks, problems } = readCatalog(repository);
  const withAgents = running.map(({ task }) => task);
  const summaries = [...tasks, ...except(withAgents, tasks)].map(async (task) => {
    const state = running.find((each) => isSameTask(each.task, task))?.state;
    return summarise(task, state ?? (await stateWithoutSession(task)));
  });
  return { tasks: (await Promise.all(summaries)).sort((a, b) => a.id - b.id), problems };
}

export function summarise(task: Task, state: TaskState): TaskSummary {
  const { id, slug, title, agent, base_branch, home } = task;
  const place = { branch: branchOf(task), base_branch, worktree: worktreeOf(task), project_root: home };
  const usual = { was_merged: false, interrupted: false, attached_by: null };
  return { id, slug, title, ...usual, ...state, agent, ...place, port: readRecord(task).port ?? null };
}

export async function stateWithoutSession(task: Task): Promise<TaskState> {
  const state = { attention: null, exit_code: null, hung_up: false };
  const { run, interrupted } = readRecord(task);
  if (task.status === 'merged' && !(await isStillMerged(task))) {
    return { ...state, status: 'stopped', was_merged: true };
  }
  // These come from a merge or from a person, and overrule how the last run ended.
  if (task.status === 'merged' || task.status === 'reviewed') {
    return { ...state, status: task.status, exit_code: run?.exit_code ?? null };
  }
  // A task that is recorded as running, and has no run here, has lost its host. Its agent has usually ended too.
  if (interrupted || isLive(task.status) || (run && isLive(run.status))) {
    const hasAgent = (await markedAgent(task)) !== null;
    return { ...state, status: hasAgent ? 'running' : 'stopped', interrupted: !hasAgent };
  }
  if (!run) return { ...state, status: task.status };
  return { ...state, status: run.status, attention: run.attention, exit_code: run.exit_code };
}
