import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TaskPointer } from '../../src-main/contract/tasks/waiting.ts';

export const TABS = ['Terminal', 'Changes', 'Shell'] as const;
export type Tab = (typeof TABS)[number];

export type TaskDialog =
  | 'stop'
  | 'force stop'
  | 'start afresh'
  | 'edit'
  | 'commit'
  | 'sync'
  | 'abort sync'
  | 'push'
  | 'merge'
  | 'remove';

/** It outlives the window, which is destroyed whenever it is closed. */
export const useChosenTask = create<{ chosen: TaskPointer | null }>()(
  persist((): { chosen: TaskPointer | null } => ({ chosen: null }), { name: 'chosen-task' }),
);

/** What the chosen task's pane shows. */
export const usePane = create<{ tab: Tab; dialog: TaskDialog | null }>(() => ({
  tab: 'Terminal',
  dialog: null,
}));

/** It shows the terminal even if the task was chosen already, since that is where an agent asks. */
export function chooseTask(chosen: TaskPointer | null): void {
  useChosenTask.setState({ chosen });
  usePane.setState({ tab: 'Terminal', dialog: null });
}

export function showTab(tab: Tab): void {
  usePane.setState({ tab });
}

/** For work that ends later, when another task may have been chosen. */
export function showTabOf({ root, name }: TaskPointer, tab: Tab): void {
  const { chosen } = useChosenTask.getState();
  if (chosen?.root === root && chosen.name === name) showTab(tab);
}

export function openDialog(dialog: TaskDialog): void {
  usePane.setState({ dialog });
}

export function closeDialog(): void {
  usePane.setState({ dialog: null });
}
