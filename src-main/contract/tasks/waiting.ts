import { escapeControls } from '../text/display-text.ts';
import { plural } from '../text/quantities.ts';
import { nameOf, type TaskSummary } from './tasks.ts';

/** How a notification, the tray and the dashboard's memory say which task they mean. */
export interface TaskPointer {
  root: string;
  /** As `1-fix-login`. */
  name: string;
}

export interface WaitingTask extends TaskPointer {
  attention: NonNullable<TaskSummary['attention']>;
}

export const ATTENTION_PHRASES: Record<WaitingTask['attention'], string> = {
  needs_you: 'needs you',
  done: 'has finished its turn',
};

export function pointerTo(task: Pick<TaskSummary, 'project_root' | 'id' | 'slug'>): TaskPointer {
  return { root: task.project_root, name: nameOf(task) };
}

export function pointsAt({ root, name }: TaskPointer, task: TaskSummary): boolean {
  return name === nameOf(task) && root === task.project_root;
}

export function keyOfTask({ root, name }: TaskPointer): string {
  return `session:${root}:${name}`;
}

/** The tasks that need a person. Those that cannot go on without one come first. */
export function waitingFirst(tasks: TaskSummary[]): TaskSummary[] {
  const blocked = tasks.filter(({ attention }) => attention === 'needs_you');
  const finished = tasks.filter(({ attention }) => attention === 'done');
  return [...blocked, ...finished];
}

export function waitingTasks(tasks: TaskSummary[]): WaitingTask[] {
  return waitingFirst(tasks).flatMap(({ attention, ...task }) =>
    attention ? { root: task.project_root, name: nameOf(task), attention } : [],
  );
}

export function describeWaitingCount(count: number): string {
  return `${plural(count, 'task')} ${count === 1 ? 'needs' : 'need'} you`;
}

/** The end of a repository's path: its folder's name, and as many parents as tell it from the others. */
export function repositoryName(root: string, allRoots: string[] = []): string {
  const folders = root.split('/');
  const others = allRoots.filter((other) => other !== root);
  for (let count = 1; count < folders.length; count++) {
    const ending = folders.slice(-count).join('/');
    if (!others.some((other) => other.endsWith(`/${ending}`))) return escapeControls(ending);
  }
  return escapeControls(root);
}
