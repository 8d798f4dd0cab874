import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../src-main/contract/tasks/waiting.ts';

/** What a person has typed for a task, and has not yet used. */
interface Unsent {
  reply?: string;
  commitMessage?: string;
  mergeMessage?: string;
  squashMessage?: string;
  title?: string;
  prompt?: string;
  flags?: string;
}

const NOTHING: Unsent = {};

/** It outlives a dialog, the pane and the window, so that neither a stray click nor a failure costs any text. */
const useTexts = create<Record<string, Unsent>>()(persist(() => ({}), { name: 'unsent-texts' }));

export function useUnsent(task: TaskSummary): Unsent {
  return useTexts((byTask) => byTask[keyOfTask(pointerTo(task))] ?? NOTHING);
}

export function unsentOf(task: TaskSummary): Unsent {
  return useTexts.getState()[keyOfTask(pointerTo(task))] ?? NOTHING;
}

/** An undefined text is forgotten. */
export function setUnsent(task: TaskSummary, changes: Unsent): void {
  const key = keyOfTask(pointerTo(task));
  const texts = { ...unsentOf(task), ...changes };
  const byTask = { ...useTexts.getState(), [key]: texts };
  if (Object.values(texts).every((text) => text === undefined)) delete byTask[key];
  useTexts.setState(byTask, true);
}
