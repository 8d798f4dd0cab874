import type { TaskDetails } from '../../src-main/contract/tasks/details.ts';
import { statusName, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { describePorts, plural } from '../../src-main/contract/text/quantities.ts';

export interface Standing {
  label: string;
  tone: 'waiting' | 'trouble' | 'muted';
}

/** The one thing about a task's state that a person most needs to know. */
export function standingOf(task: TaskSummary): Standing {
  const { status, attention } = task;
  if (task.hung_up) return { label: 'Will not stop', tone: 'trouble' };
  if (task.was_merged) return { label: 'No longer all merged', tone: 'muted' };
  if (task.interrupted) return { label: 'Interrupted', tone: 'muted' };
  if (status === 'failed') return { label: 'Failed', tone: 'trouble' };
  if (attention === 'needs_you') return { label: 'Needs you', tone: 'waiting' };
  if (attention === 'done') return { label: 'Done', tone: 'waiting' };
  return { label: statusName(status), tone: 'muted' };
}

/** What else the list says of a task, worst first. */
export function signsOf(
  { status }: TaskSummary,
  { conflicts, unfinished, behind, leftovers, ports }: TaskDetails,
): Standing[] {
  const signs: Standing[] = [];
  if (conflicts.length > 0) signs.push({ label: 'Conflicts', tone: 'trouble' });
  else if (unfinished) signs.push({ label: 'Sync unfinished', tone: 'muted' });
  if (leftovers > 0) signs.push({ label: plural(leftovers, 'leftover'), tone: 'trouble' });
  if (behind > 0 && status !== 'merged') {
    signs.push({ label: `${plural(behind, 'commit')} behind`, tone: 'muted' });
  }
  if (ports.length > 0) signs.push({ label: describePorts(ports), tone: 'muted' });
  return signs;
}
