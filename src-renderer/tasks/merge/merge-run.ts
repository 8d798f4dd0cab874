import { create } from 'zustand';
import type { MergeParams, MergeStep } from '../../../src-main/contract/tasks/merging.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { errorMessage } from '../../../src-main/contract/text/display-text.ts';
import { request } from '../../bridge.ts';
import { usePane } from '../chosen-task.ts';
import { workOn } from '../task-work.ts';
import { setUnsent } from '../unsent.ts';

/** A step as the person read it, before they agreed to it. */
export interface PlannedStep {
  step: MergeStep;
  label: string;
}

export type MergeEnding = { notes: string[] } | { error: string };

export interface MergeRun {
  progressId: string;
  steps: PlannedStep[];
  /** The command of its check. */
  check: string | null;
  isCancelled?: boolean;
  ending?: MergeEnding;
}

/** By task, since a check can take minutes, in which the dialog may be closed and opened again. */
const useRuns = create<Record<string, MergeRun | undefined>>(() => ({}));

export function useMergeRun(task: TaskSummary): MergeRun | undefined {
  return useRuns((runs) => runs[keyOfTask(pointerTo(task))]);
}

export function forgetMergeRun(task: TaskSummary): void {
  record(task, undefined);
}

export async function runMerge(
  task: TaskSummary,
  params: MergeParams,
  plan: Pick<MergeRun, 'steps' | 'check'>,
): Promise<void> {
  const run = { ...plan, progressId: crypto.randomUUID() };
  let ending: MergeEnding | undefined;
  await workOn(pointerTo(task), 'merge', async () => {
    record(task, run);
    try {
      const { notes } = await request('mergeTask', { ...params, progress_id: run.progressId });
      setUnsent(task, { mergeMessage: undefined, squashMessage: undefined });
      ending = { notes: [`Merged into ${task.base_branch}.`, ...notes] };
      return ending.notes;
    } catch (error) {
      ending = { error: errorMessage(error) };
      throw error;
    }
  });
  if (!ending) return;
  // The pane tells of a success well enough. A failure's output waits for the dialog to be opened again.
  const isOver = 'notes' in ending && usePane.getState().dialog !== 'merge';
  record(task, isOver ? undefined : { ...run, ...currentRun(task), ending });
}

export async function cancelMerge(task: TaskSummary, run: MergeRun): Promise<void> {
  record(task, { ...run, isCancelled: true });
  await request('cancelMerge', { progress_id: run.progressId });
}

function currentRun(task: TaskSummary): MergeRun | undefined {
  return useRuns.getState()[keyOfTask(pointerTo(task))];
}

function record(task: TaskSummary, run: MergeRun | undefined): void {
  useRuns.setState({ [keyOfTask(pointerTo(task))]: run });
}
