import path from 'node:path';
import { nameOf } from '../../contract/tasks/tasks.ts';
import { platformFolders } from '../../system/paths.ts';

export const WORKTREES = '/.agency/worktrees/';
export const BRANCH_PREFIX = 'agency/';

export interface TaskName {
  id: number;
  slug: string;
}

/** A task, and the checkout whose `.agency` holds its file and its worktree. */
export interface TaskPlace extends TaskName {
  home: string;
}

export function globalConfigFile(): string {
  return path.join(platformFolders('agency').config, 'config.toml');
}

export function agencyPath(home: string, ...segments: string[]): string {
  return path.join(home, '.agency', ...segments);
}

export function branchOf(task: TaskName): string {
  return `${BRANCH_PREFIX}${nameOf(task)}`;
}

export function worktreeOf(task: TaskPlace): string {
  return agencyPath(task.home, 'worktrees', nameOf(task));
}

export function taskFileOf(task: TaskPlace): string {
  return agencyPath(task.home, 'tasks', `${nameOf(task)}.md`);
}
