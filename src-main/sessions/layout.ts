import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { platformFolders } from '../settings/paths.ts';
import { checkSocketPath } from '../system/socket-claim.ts';

const WORKTREES = '/.agency/worktrees/';
// Commented out, so that a new project overrides none of the user's global settings.
const DEFAULT_CONFIG = `# idle_timeout_secs = 10

# [pty]
# detach_keys = "ctrl-q"

# [agents.claude-code]
# command = ["claude"]
`;

export interface TaskName {
  id: number;
  slug: string;
}

export function hostSocket(): string {
  const folder = process.env.XDG_RUNTIME_DIR || path.dirname(envPaths('agency', { suffix: '' }).data);
  return checkSocketPath(
    path.resolve(process.env.AGENCY_SOCKET || path.join(folder, 'agency.sock')),
    'AGENCY_SOCKET',
  );
}

export function globalConfigFile(): string {
  return path.join(platformFolders('agency').config, 'config.toml');
}

export function agencyPath(root: string, ...segments: string[]): string {
  return path.join(root, '.agency', ...segments);
}

export function nameOf({ id, slug }: TaskName): string {
  return `${id}-${slug}`;
}

export function branchOf(task: TaskName): string {
  return `agency/${nameOf(task)}`;
}

export function worktreeOf(root: string, task: TaskName): string {
  return agencyPath(root, 'worktrees', nameOf(task));
}

/** The project that a folder belongs to, also from inside one of its tasks' worktrees. */
export function findProjectRoot(from: string): string {
  const start = from.includes(WORKTREES) ? from.slice(0, from.indexOf(WORKTREES)) : from;
  for (let folder = start; ; folder = path.dirname(folder)) {
    if (existsSync(path.join(folder, '.git')) || existsSync(agencyPath(folder))) return folder;
    if (folder === path.dirname(folder)) return start;
  }
}

/** Adds what is missing, and replaces nothing. */
export function initProject(root: string): void {
  for (const folder of ['tasks', 'worktrees']) mkdirSync(agencyPath(root, folder), { recursive: true });
  const files = { 'config.toml': DEFAULT_CONFIG, '.gitignore': 'worktrees/\nlogs.jsonl\n' };
  for (const [name, text] of Object.entries(files)) {
    if (!existsSync(agencyPath(root, name))) writeFileSync(agencyPath(root, name), text);
  }
}
