import { addressOf, type TaskAddress } from '../../src-main/contract/tasks/requests.ts';
import { isLive, KEEP_DAYS, nameOf } from '../../src-main/contract/tasks/tasks.ts';
import type { RemovedTask, TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { pointerTo, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { request } from '../bridge.ts';
import { chooseTask } from './chosen-task.ts';
import { refreshProjects } from './projects.ts';
import { dismissNotesWithoutTask, showNotes, workOn } from './task-work.ts';

export function startTask(task: TaskPointer, address: TaskAddress): void {
  void workOn(task, 'start', async () => {
    const { notes } = await request('startTask', address);
    return notes;
  });
}

export function stopTask(task: TaskSummary, choices: { force: boolean; leftovers: boolean }): void {
  void workOn(pointerTo(task), 'stop', async () => {
    const { notes } = await request('stopTask', { ...addressOf(task), ...choices });
    return notes;
  });
}

/** An agent that still runs is stopped first: most never exit by themselves. */
export function mergeTask(
  task: TaskSummary,
  choices: { squash: boolean; leftovers: boolean; tip: string },
): void {
  void workOn(pointerTo(task), 'merge', async () => {
    const stop = { ...addressOf(task), leftovers: choices.leftovers };
    const stopped = isLive(task.status) ? await request('stopTask', stop) : null;
    const merged = await request('mergeTask', { ...addressOf(task), ...choices });
    return [`Merged into ${task.base_branch}.`, ...(stopped?.notes ?? []), ...merged.notes];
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
