import type { ProjectSummary, TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { projects } from '../operations/projects.ts';
import { restartAgent } from '../operations/restart.ts';
import { THIS_PROCESS } from './connection.ts';

// What the monitor and the remedies ask about tasks. Neither call starts a host.

export function readProjects(): Promise<ProjectSummary[]> {
  return projects.run(undefined, THIS_PROCESS);
}

/** Stops the task whose agent has this PID, and resumes its conversation. */
export function restartTask(pid: number): Promise<TaskOutcome> {
  return restartAgent.run({ pid }, THIS_PROCESS);
}
