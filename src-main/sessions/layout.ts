import path from 'node:path';
import envPaths from 'env-paths';
import type { NonEmpty } from '../contract/collections.ts';
import { nameOf } from '../contract/sessions/tasks.ts';
import { platformFolders } from '../settings/paths.ts';
import { checkSocketPath, fitsSocket } from '../system/socket-claim.ts';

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

/**
 * Where the host listens, in the order in which clients look. The last is the same in every login of a user,
 * so whoever holds it is the one host.
 */
export function hostSockets(): NonEmpty<string> {
  const { AGENCY_SOCKET, XDG_RUNTIME_DIR } = process.env;
  if (AGENCY_SOCKET) return [checkSocketPath(path.resolve(AGENCY_SOCKET), 'AGENCY_SOCKET')];

  const dataFolder = path.dirname(envPaths('agency', { suffix: '' }).data);
  const ofUser = path.resolve(dataFolder, 'agency.sock');
  const ofLogin = path.resolve(XDG_RUNTIME_DIR || dataFolder, 'agency.sock');
  checkSocketPath(ofLogin, 'AGENCY_SOCKET');
  // A long home must not rule out a runtime folder that would do.
  return ofLogin !== ofUser && fitsSocket(ofUser) ? [ofLogin, ofUser] : [ofLogin];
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
