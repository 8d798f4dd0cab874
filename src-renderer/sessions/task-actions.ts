import { pointerTo, type TaskPointer } from '../../src-main/contract/monitor/tasks.ts';
import { addressOf, type TaskAddress } from '../../src-main/contract/sessions/requests.ts';
import { isLive, nameOf, type TaskSummary } from '../../src-main/contract/sessions/tasks.ts';
import { request } from '../bridge.ts';
import { workOn } from './task-work.ts';

export function startTask(task: TaskPointer, address: TaskAddress): void {
  void workOn(task, 'start', async () => {
    const { notes } = await request('startTask', address);
    return notes;
  });
}

export function stopTask(task: TaskSummary, { force }: { force: boolean }): void {
  void workOn(pointerTo(task), 'stop', async () => {
    const { notes } = await request('stopTask', { ...addressOf(task), force });
    return notes;
  });
}

/** An agent that still runs is stopped first: most never exit by themselves. */
export function mergeTask(task: TaskSummary, choices: { squash: boolean; tip: string }): void {
  void workOn(pointerTo(task), 'merge', async () => {
    const stopped = isLive(task.status) ? await request('stopTask', addressOf(task)) : null;
    const merged = await request('mergeTask', { ...addressOf(task), ...choices });
    return [`Merged into ${task.base_branch}.`, ...(stopped?.notes ?? []), ...merged.notes];
  });
}

/** `accepted` is the losses that the person was shown. Any other still refuses the removal. */
export function removeTask(task: TaskSummary, accepted: string[]): void {
  void workOn(pointerTo(task), 'remove', async () => {
    const force = accepted.length > 0;
    const { notes } = await request('removeTask', { ...addressOf(task), force, accepted });
    // Otherwise its leaving the list says it all.
    return notes.length > 0 ? [`Removed ${nameOf(task)}.`, ...notes] : [];
  });
}

export function openInEditor(task: TaskSummary): void {
  void workOn(pointerTo(task), 'open', async () => {
    const note = await request('openInEditor', addressOf(task));
    return note ? [note] : [];
  });
}
