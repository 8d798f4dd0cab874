import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Git } from './git.ts';
import { adminFolderOf } from './links.ts';
import { nameFiles } from './working-files.ts';

/** The file by which git knows that each of its commands has stopped half-way. The first that fits counts. */
const SIGNS = [
  { file: 'rebase-apply/applying', command: 'am', name: 'a git am' },
  { file: 'rebase-apply', command: 'rebase', name: 'a rebase' },
  { file: 'rebase-merge', command: 'rebase', name: 'a rebase' },
  { file: 'MERGE_HEAD', command: 'merge', name: 'a merge' },
  { file: 'CHERRY_PICK_HEAD', command: 'cherry-pick', name: 'a cherry-pick' },
  { file: 'REVERT_HEAD', command: 'revert', name: 'a revert' },
];

/** What git has left unfinished in a checkout, with the way out. Null when there is nothing. */
export async function describeOpenWork(git: Git): Promise<string | null> {
  const adminFolder = adminFolderOf(git.folder);
  if (!adminFolder) return null;
  const sign = SIGNS.find(({ file }) => existsSync(path.join(adminFolder, file)));
  const unmerged = await git.fields('ls-files', '-z', '--unmerged');
  const conflicts = [...new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  if (!sign) {
    // As `git stash pop` leaves them.
    if (conflicts.length === 0) return null;
    return `${git.folder} has unsettled conflicts in ${nameFiles(conflicts)}. Settle them, and git add those files`;
  }

  const unfinished = `${sign.name} is unfinished in ${git.folder}`;
  const undo = `or undo it there with git ${sign.command} --abort`;
  if (conflicts.length === 0) return `${unfinished}. Finish it, ${undo}`;
  return `${unfinished}, with conflicts in ${nameFiles(conflicts)}. Settle them and finish it, ${undo}`;
}
