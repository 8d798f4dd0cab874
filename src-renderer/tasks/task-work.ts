import { create } from 'zustand';
import { isLive, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { refreshDetails } from './details.ts';
import type { Note } from './dismissible.tsx';
import { findTask, refreshProjects } from './projects.ts';

export type Verb =
  | 'start'
  | 'stop'
  | 'merge'
  | 'remove'
  | 'open'
  | 'send'
  | 'commit'
  | 'sync'
  | 'push'
  | 'discard'
  | 'undo';

/** What the dashboard is doing to a task, or how that went. */
interface Work {
  doing?: Verb;
  notes?: Note[];
  failure?: { message: string; phase: string; verb: Verb };
}

interface State {
  /** By task, and not in its pane, so that looking at another task and back cannot free a busy button. */
  byTask: Record<string, Work>;
  /** The notes about tasks that have no pane any more. They pile up, since one may name processes that still run. */
  notesWithoutTask: Note[];
}

const NO_WORK: Work = {};

export const useWork = create<State>(() => ({ byTask: {}, notesWithoutTask: [] }));

export function useWorkOn(task: TaskPointer): Work {
  return useWork(({ byTask }) => byTask[keyOfTask(task)] ?? NO_WORK);
}

/** Does one thing at a time to a task. `job` returns the notes to show. */
export async function workOn(task: TaskPointer, verb: Verb, job: () => Promise<Note[]>): Promise<void> {
  if (useWork.getState().byTask[keyOfTask(task)]?.doing) return;
  record(task, { doing: verb });
  const { notes, message } = await job().then(
    (given) => ({ notes: given, message: undefined }),
    (error: unknown) => ({ notes: [], message: errorMessage(error) }),
  );
  // The buttons stay busy until they show the task as it now is.
  const current = findTask(await refreshProjects(), task);
  if (current) {
    await refreshDetails();
    record(task, message ? { failure: { message, phase: phaseOf(current), verb } } : { notes });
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
  // Work that is under way goes on holding the task.
  record(task, { doing: useWork.getState().byTask[keyOfTask(task)]?.doing, notes });
}

export function dismissNotesWithoutTask(): void {
  useWork.setState({ notesWithoutTask: [] });
}

function record(task: TaskPointer, work: Work): void {
  useWork.setState(({ byTask }) => ({ byTask: { ...byTask, [keyOfTask(task)]: work } }));
}
