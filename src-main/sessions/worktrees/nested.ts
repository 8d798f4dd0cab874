import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { errorMessage } from '../../contract/text/display-text.ts';
import { plural } from '../../contract/text/quantities.ts';
import { isWithin } from '../../leaks/protection.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf, commonFolderOf, readGitFile } from '../git/links.ts';
import { describeUncommitted } from '../git/working-files.ts';

/**
 * What would be lost in the worktrees, clones and submodules inside a checkout. Git's status says nothing of
 * those in ignored folders. `doomed` are the folders that would be deleted.
 */
export async function nestedRisks(git: Git, doomed: string[]): Promise<string[]> {
  const risks: string[] = [];
  for (const folder of await checkoutsBelow(git.folder)) {
    const found = await risksIn(git.at(folder), doomed).catch((error: unknown) => [
      `${folder} cannot be checked (${errorMessage(error)})`,
    ]);
    risks.push(...found);
  }
  return risks;
}

async function checkoutsBelow(parent: string): Promise<string[]> {
  const entries = await readdir(parent, { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory() && entry.name !== '.git');
  const found = await Promise.all(folders.map(({ name }) => checkoutsFrom(path.join(parent, name))));
  return found.flat();
}

async function checkoutsFrom(folder: string): Promise<string[]> {
  const below = await checkoutsBelow(folder);
  return adminFolderOf(folder) ? [folder, ...below] : below;
}

async function risksIn(git: Git, doomed: string[]): Promise<string[]> {
  const edits = await describeUncommitted(git);
  const commits = await commitsOnlyIn(git, doomed);
  return [
    ...(edits ? [`${git.folder} has ${edits}`] : []),
    ...(commits > 0 ? [`${git.folder} has ${plural(commits, 'commit')} found nowhere else`] : []),
  ];
}

async function commitsOnlyIn(git: Git, doomed: string[]): Promise<number> {
  const adminFolder = adminFolderOf(git.folder) ?? git.folder;
  const gitFolder = commonFolderOf(adminFolder);
  const head = (await git.commitOf('HEAD')) ? ['HEAD'] : [];
  // A worktree's branches stay in its repository, and only a detached HEAD goes with it.
  if (!doomed.some((folder) => isWithin(folder, gitFolder))) {
    return git.count(...head, '--not', '--branches', '--tags', '--remotes');
  }
  // A shallow clone, or a commit fetched by its id, came from elsewhere without a remote branch to show for it.
  const fetched = ['FETCH_HEAD', 'shallow'].flatMap(
    (name) => readGitFile(gitFolder, name).match(/^[0-9a-f]{40,}/gm) ?? [],
  );
  const stash = (await git.commitOf('refs/stash')) ? ['refs/stash'] : [];
  return git.count('--ignore-missing', ...head, ...stash, '--branches', '--not', '--remotes', ...fetched);
}
