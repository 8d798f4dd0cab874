import { statusName, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';

export interface Standing {
  label: string;
  tone: 'waiting' | 'trouble' | 'muted';
}

/** The one thing about a task's state that a person most needs to know. */
export function standingOf(task: TaskSummary): Standing {
  const { status, attention } = task;
  if (task.hung_up) return { label: 'Not stopped', tone: 'trouble' };
  if (task.was_merged) return { label: 'No longer all merged', tone: 'muted' };
  if (status === 'failed') return { label: 'Failed', tone: 'trouble' };
  if (attention === 'needs_you') return { label: 'Needs you', tone: 'waiting' };
  if (attention === 'done') return { label: 'Done', tone: 'waiting' };
  return { label: statusName(status), tone: 'muted' };
}
