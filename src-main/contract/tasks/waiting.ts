import { displayText, escapeControls } from '../text/display-text.ts';
import { plural } from '../text/quantities.ts';
import { nameOf, type TaskSummary } from './tasks.ts';

/** What a notification's headline or a line of the tray has room for, beside the rest of its sentence. */
const MAX_LABEL_LENGTH = 50;

/** How a notification, the tray and the dashboard's memory say which task they mean. */
export interface TaskPointer {
  root: string;
  /** As `1-fix-login`. */
  name: string;
}

export interface WaitingTask extends TaskPointer {
  /** From `labelOf`. */
  label: string;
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

/** Null when it says no more than the name, as that of a task that was given only a slug. */
export function ownTitle(name: string, title = ''): string | null {
  const line = title.trim();
  const slug = name.replace(/^\d+-/, '');
  return line === '' || line === slug ? null : line;
}

/** What a sentence calls a task: its title in quotes, or else its name. A title may come from a prompt, so it is masked. */
export function labelOf(name: string, title?: string): string {
  const own = ownTitle(name, title);
  if (own === null) return escapeControls(name);
  const characters = Array.from(displayText(own));
  const kept = characters.slice(0, MAX_LABEL_LENGTH).join('');
  return characters.length > MAX_LABEL_LENGTH ? `“${kept.trimEnd()}…”` : `“${kept}”`;
}

export function labelOfTask(task: Pick<TaskSummary, 'id' | 'slug' | 'title'>): string {
  return labelOf(nameOf(task), task.title);
}

/** The tasks that need a person. Those that cannot go on without one come first. */
export function waitingFirst(tasks: TaskSummary[]): TaskSummary[] {
  const blocked = tasks.filter(({ attention }) => attention === 'needs_you');
  const finished = tasks.filter(({ attention }) => attention === 'done');
  return [...blocked, ...finished];
}

export function waitingTasks(tasks: TaskSummary[]): WaitingTask[] {
  return waitingFirst(tasks).flatMap(({ attention, ...task }) =>
    attention ? { ...pointerTo(task), label: labelOfTask(task), attention } : [],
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
