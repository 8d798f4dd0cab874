import { create } from 'zustand';
import { isLive, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { findTask, refreshProjects } from './projects.ts';

export type Verb = 'start' | 'stop' | 'merge' | 'remove' | 'open';

/** What the dashboard is doing to a task, or how that went. */
interface Work {
  doing?: Verb;
  notes?: string[];
  failure?: { message: string; phase: string };
}

interface State {
  /** By task, and not in its pane, so that looking at another task and back cannot free a busy button. */
  byTask: Record<string, Work>;
  /** The notes about tasks that have no pane any more. They pile up, since one may name processes that still run. */
  notesWithoutTask: string[];
}

const NO_WORK: Work = {};

export const useWork = create<State>(() => ({ byTask: {}, notesWithoutTask: [] }));

export function useWorkOn(task: TaskPointer): Work {
  return useWork(({ byTask }) => byTask[keyOfTask(task)] ?? NO_WORK);
}

/** Does one thing at a time to a task. `job` returns the notes to show. */
export async function workOn(task: TaskPointer, verb: Verb, job: () => Promise<string[]>): Promise<void> {
  if (useWork.getState().byTask[keyOfTask(task)]?.doing) return;
  record(task, { doing: verb });
  const { notes, message } = await job().then(
    (given) => ({ notes: given, message: undefined }),
    (error: unknown) => ({ notes: [], message: errorMessage(error) }),
  );
  // The buttons stay busy until they show the task as it now is.
  const current = findTask(await refreshProjects(), task);
  if (current) {
    record(task, message ? { failure: { message, phase: phaseOf(current) } } : { notes });
  } else {
    record(task, NO_WORK);
    useWork.setState(({ notesWithoutTask }) => ({
      notesWithoutTask: [...notesWithoutTask, ...(message ? [message] : notes)],
    }));
  }
}

/** A failure is shown only for as long as the task is in the phase that it left it in. */
export function phaseOf({ status }: TaskSummary): string {
  return isLive(status) ? 'live' : status;
}

export function showNotes(task: TaskPointer, notes: string[]): void {
  record(task, { notes });
}

export function dismissNotesWithoutTask(): void {
  useWork.setState({ notesWithoutTask: [] });
}

function record(task: TaskPointer, work: Work): void {
  useWork.setState(({ byTask }) => ({ byTask: { ...byTask, [keyOfTask(task)]: work } }));
}
