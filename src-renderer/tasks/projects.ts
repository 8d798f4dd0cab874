import { useEffect } from 'react';
import type { ProjectSummary, TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { pointsAt, type TaskPointer } from '../../src-main/contract/tasks/waiting.ts';
import { subscribe } from '../bridge.ts';
import { polling, queryOf, refresh, useReading, type Loaded } from '../queries.ts';

/** The host announces its own changes at once. This is for what a person edits in a task's file. */
const POLL_MS = 2000;

/** The last list outlives the view, which then opens without a wait. */
const PROJECTS = { ...queryOf('watchedProjects'), gcTime: Infinity };

export function useProjects(): Loaded<ProjectSummary[]> {
  useEffect(followHost, []);
  return useReading({ ...PROJECTS, ...polling('watchedProjects', POLL_MS) });
}

/** Without polling, for a view that does not list the tasks. */
export function useAnnouncedProjects(): Loaded<ProjectSummary[]> {
  useEffect(followHost, []);
  return useReading(PROJECTS);
}

function followHost(): () => void {
  return subscribe('outdated', (name) => name === 'watchedProjects' && void refreshProjects());
}

export function refreshProjects(): Promise<ProjectSummary[] | undefined> {
  return refresh(PROJECTS);
}

export function findTask(
  projects: ProjectSummary[] | undefined,
  pointer: TaskPointer,
): TaskSummary | undefined {
  return projects?.flatMap(({ tasks }) => tasks).find((task) => pointsAt(pointer, task));
}
