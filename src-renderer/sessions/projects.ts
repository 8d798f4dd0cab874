import { create } from 'zustand';
import type { ProjectSummary, TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { pointsAt, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request, subscribe } from '../bridge.ts';
import { poll } from '../poll.ts';

/** The host announces its own changes at once. This is for what a person edits in a task's file. */
const POLL_MS = 2000;

interface State {
  /** The last list that could be read. */
  projects: ProjectSummary[] | null;
  error: string | null;
}

export const useProjects = create<State>(() => ({ projects: null, error: null }));

let latestRead = Promise.resolve();
let isReadWaiting = false;

/** Resolves after a read that began no earlier than this call. Reads never overlap, so none shows an older list. */
export function refreshProjects(): Promise<void> {
  if (isReadWaiting) return latestRead;
  isReadWaiting = true;
  latestRead = latestRead.then(read);
  return latestRead;
}

/** Returns the function that stops it. */
export function followProjects(): () => void {
  const unsubscribe = subscribe('sessions', () => void refreshProjects());
  const stopPolling = poll(refreshProjects, POLL_MS);
  return () => {
    unsubscribe();
    stopPolling();
  };
}

export function findTask(projects: ProjectSummary[] | null, pointer: TaskPointer): TaskSummary | undefined {
  return projects?.flatMap(({ tasks }) => tasks).find((task) => pointsAt(pointer, task));
}

async function read(): Promise<void> {
  isReadWaiting = false;
  try {
    useProjects.setState({ projects: await request('projects'), error: null });
  } catch (error) {
    useProjects.setState({ error: errorMessage(error) });
  }
}
