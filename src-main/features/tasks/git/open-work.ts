import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Facts } from '../refusals/facts.ts';
import type { Git } from './git.ts';
import { adminFolderOf } from './links.ts';

/** The file by which git knows that each of its commands has stopped half-way. The first that fits counts. */
const COMMANDS_BY_FILE = Object.entries({
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
});

/** What git has left unfinished in a checkout. Null when there is nothing. */
export async function findOpenWork(git: Git): Promise<Facts<'openWork'> | null> {
  if (!adminFolderOf(git.folder)) return null;
  const command = openCommandIn(git.folder);
  const unmerged = await git.fields('ls-files', '-z', '--unmerged');
  const conflicts = [...new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  return command || conflicts.length > 0 ? { openWork: { folder: git.folder, command, conflicts } } : null;
}

/** The git command that has stopped half-way there, if one has. */
export function openCommandIn(checkout: string): string | null {
  const adminFolder = adminFolderOf(checkout);
  const isThere = (file: string): boolean => adminFolder !== null && existsSync(path.join(adminFolder, file));
  return COMMANDS_BY_FILE.find(([file]) => isThere(file))?.[1] ?? null;
}
