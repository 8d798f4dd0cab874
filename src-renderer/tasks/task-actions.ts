import type { RequestOf } from '../../src-main/contract/app/ipc.ts';
import { addressOf } from '../../src-main/contract/tasks/requests.ts';
import { KEEP_DAYS, nameOf } from '../../src-main/contract/tasks/tasks.ts';
import type { RemovedTask, TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { pointerTo, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { request } from '../bridge.ts';
import { chooseTask, showTabOf } from './chosen-task.ts';
import { refreshProjects } from './projects.ts';
import { dismissNotesWithoutTask, showNotes, workOn } from './task-work.ts';

export function startTask(task: TaskPointer, params: RequestOf<'startTask'>): void {
  void workOn(task, 'start', async () => {
    const { notes } = await request('startTask', params);
    showTabOf(task, 'Terminal');
    return notes;
  });
}

export function stopTask(task: TaskSummary, choices: { force: boolean; leftovers: boolean }): void {
  void workOn(pointerTo(task), 'stop', async () => {
    const { notes } = await request('stopTask', { ...addressOf(task), ...choices });
    return notes;
  });
}

/** An agent that has ended is resumed for it. `onSent` is for letting go of the text. */
export function sendPrompt(
  task: TaskSummary,
  prompt: { text: string; force?: boolean; has_quotes?: boolean },
  onSent?: () => void,
): void {
  void workOn(pointerTo(task), 'send', async () => {
    const { notes } = await request('sendPrompt', { ...addressOf(task), ...prompt, start: true });
    onSent?.();
    showTabOf(pointerTo(task), 'Terminal');
    return notes;
  });
}

/** `accepted` is the risks that the person was shown. Any other still refuses the removal. */
export function removeTask(task: TaskSummary, choices: { accepted: string[]; leftovers: boolean }): void {
  void workOn(pointerTo(task), 'remove', async () => {
    const force = choices.accepted.length > 0;
    const { notes } = await request('removeTask', { ...addressOf(task), ...choices, force });
    return [`Removed ${nameOf(task)}. You can restore it from Removed for ${KEEP_DAYS} days.`, ...notes];
  });
}

/** Resolves once the task is in the list, and chosen. */
export async function restoreTask(root: string, removed: RemovedTask): Promise<void> {
  const { id, slug, notes } = await request('restoreTask', addressOf({ ...removed, project_root: root }));
  const projects = await refreshProjects();
  const project = projects?.find((each) => each.root === root);
  const task = project?.tasks.find((each) => each.id === id && each.slug === slug);
  if (!task) return;
  // They would still say that it is removed.
  dismissNotesWithoutTask();
  chooseTask(pointerTo(task));
  showNotes(pointerTo(task), ['Restored.', ...notes]);
}

export function openInEditor(task: TaskSummary): void {
  void workOn(pointerTo(task), 'open', async () => {
    const note = await request('openInEditor', addressOf(task));
    return note ? [note] : [];
  });
}
