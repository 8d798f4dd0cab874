import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { nameFiles } from '../../../contract/tasks/changes.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import type { Git } from '../git/git.ts';
import { adminFolderOf, commonFolderOf, readGitFile, subfoldersOf } from '../git/links.ts';
import { uncommittedFiles } from '../git/working-files.ts';

/**
 * What would be lost in the worktrees, clones and submodules inside a checkout, were it deleted with git's own
 * folders for it. Git's status says nothing of those in ignored folders.
 */
export async function nestedRisks(git: Git, checkout: string, adminFolders: string[]): Promise<string[]> {
  const doomed = [checkout, ...adminFolders];
  const nested = existsSync(checkout) ? await checkoutsBelow(checkout) : [];
  const inUse = nested.map(adminFolderOf);
  const modules = adminFolders.flatMap((folder) => repositoriesIn(path.join(folder, 'modules')));
  const risks: string[] = [];
  const unchecked = (folder: string) => (error: unknown) => [
    `${folder} cannot be checked (${errorMessage(error)})`,
  ];
  for (const folder of nested) {
    risks.push(...(await risksIn(git.at(folder), doomed).catch(unchecked(folder))));
  }
  for (const folder of modules.filter((each) => !inUse.includes(each))) {
    risks.push(...(await risksInUnusedModule(git.at(folder)).catch(unchecked(folder))));
  }
  return risks;
}

export async function checkoutsBelow(parent: string): Promise<string[]> {
  const found = await Promise.all((await foldersIn(parent)).map(checkoutsFrom));
  return found.flat();
}

/** A container's database often leaves a folder that is not ours to read. A removal keeps that whole. */
export async function foldersIn(parent: string): Promise<string[]> {
  const entries = await readdir(parent, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EACCES') throw error;
    return [];
  });
  const folders = entries.filter((entry) => entry.isDirectory() && entry.name !== '.git');
  return folders.map(({ name }) => path.join(parent, name));
}

async function checkoutsFrom(folder: string): Promise<string[]> {
  const below = await checkoutsBelow(folder);
  return adminFolderOf(folder) ? [folder, ...below] : below;
}

export async function uncommittedRisks(git: Git): Promise<string[]> {
  const files = await uncommittedFiles(git);
  return files.length > 0 ? [`${git.folder} has uncommitted changes to ${nameFiles(files)}`] : [];
}

async function risksIn(git: Git, doomed: string[]): Promise<string[]> {
  const risks = await uncommittedRisks(git);
  const commits = await commitsOnlyIn(git, doomed);
  if (commits > 0) risks.push(`${git.folder} has ${plural(commits, 'commit')} found nowhere else`);
  return risks;
}

/** `git submodule deinit` takes a submodule's files away, and leaves its commits in git's own folder. */
async function risksInUnusedModule(git: Git): Promise<string[]> {
  const commits = await commitsNotFetched(git, git.folder);
  if (commits === 0) return [];
  return [
    `the submodule whose repository is ${git.folder} has ${plural(commits, 'commit')} found nowhere else`,
  ];
}

/** A submodule's name may have slashes, and it may have submodules of its own. */
function repositoriesIn(folder: string): string[] {
  if (readGitFile(folder, 'HEAD') !== '') return [folder, ...repositoriesIn(path.join(folder, 'modules'))];
  return subfoldersOf(folder).flatMap(repositoriesIn);
}

function commitsOnlyIn(git: Git, doomed: string[]): Promise<number> {
  const gitFolder = commonFolderOf(adminFolderOf(git.folder) ?? git.folder);
  if (doomed.some((folder) => isWithin(folder, gitFolder))) return commitsNotFetched(git, gitFolder);
  // A worktree's branches stay in its repository, and only a detached HEAD goes with it.
  return git.count('--ignore-missing', 'HEAD', '--not', '--branches', '--tags', '--remotes');
}

async function commitsNotFetched(git: Git, gitFolder: string): Promise<number> {
  // A shallow clone, or a commit fetched by its id, came from elsewhere without a remote branch to show for it.
  const fetched = ['FETCH_HEAD', 'shallow'].flatMap(
    (name) => readGitFile(gitFolder, name).match(/^[0-9a-f]{40,}/gm) ?? [],
  );
  const revisions = ['--ignore-missing', 'HEAD', 'refs/stash', '--branches', '--not', '--remotes'];
  // Its settings may name a working folder that is gone.
  const place = [`--git-dir=${adminFolderOf(git.folder) ?? gitFolder}`, '--work-tree=.'];
  return Number(await git.run(...place, 'rev-list', '--count', ...revisions, ...fetched, '--'));
}
