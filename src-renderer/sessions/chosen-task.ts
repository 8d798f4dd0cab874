import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TaskPointer } from '../../src-main/contract/tasks/waiting.ts';

/** It outlives the window, which is destroyed whenever it is closed. */
export const useChosenTask = create<{ chosen: TaskPointer | null }>()(
  persist((): { chosen: TaskPointer | null } => ({ chosen: null }), { name: 'chosen-task' }),
);

export function chooseTask(chosen: TaskPointer | null): void {
  useChosenTask.setState({ chosen });
}
