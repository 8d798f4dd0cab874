import { existsSync, readFileSync, renameSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { removedSchema, type RemovedTask } from '../../../contract/tasks/tasks.ts';
import { namesIn } from '../../../system/files.ts';
import { ifPossible } from '../../../system/log.ts';
import { headOf, localRef } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { readGitFile, realPath, type Registration } from '../git/links.ts';
import { commitsVisited } from '../git/reflog.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { lastScreenFileOf, readRecord } from '../lifecycle/record.ts';
import { standInFile, type Task } from '../lifecycle/task.ts';
import { emptyTrash, newTrashFolder, registrationsOf } from '../worktrees/discard.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { Archive, type ArchivedCheckout, type Manifest } from './archive.ts';
import { moveFolder } from './move.ts';
import { sortFiles, type SortedFiles } from './sorting.ts';

/** Where a rebase or a merge notes the commit that holds the edits which it has put aside. */
const AUTOSTASH_FILES = ['rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH'];
/** Enough to see what kind of files they are. Every list of the removed tasks carries them. */
const MAX_FILES_NOTED = 20;

export interface PutAway {
  kept: RemovedTask;
  /** Deletes what can be had again. It comes last, since it is slow, and nothing is lost when it is cut short. */
  deleteReplaceable(): Promise<void>;
}

/** For a removal that is to free a full disk, and so cannot begin by writing anything. */
export async function dropFiles(git: Git, task: Task): Promise<void> {
  const folder = worktreeOf(task);
  // A submodule that was cloned in place has its commits among the files.
  if (hasWorktree(task) && existsSync(path.join(folder, '.gitmodules'))) {
    const absorb = ['submodule', '--quiet', 'absorbgitdirs'];
    await ifPossible(`save the submodules of ${folder}`, () => git.at(folder).run(...absorb));
  }
  if (existsSync(folder)) renameSync(folder, newTrashFolder(task.home));
  // A gentler removal that was cut short may have got this far.
  await rm(Archive.of(task).pathOf('files'), { recursive: true, force: true });
  await emptyTrash(task.home);
}

/** Moves what is left of the task's worktree into its archive, and holds its commits there. */
export async function putAway(git: Git, task: Task): Promise<PutAway> {
  const archive = Archive.of(task);
  const registered = registrationsOf(task);
  const { sorted, stagedTree } = await lookAtFiles(git, task);
  const manifest = await describe(git, task, registered, sorted);
  const commits = await commitsOf(git, manifest, registered);

  archive.write('taskFile', existsSync(task.file) ? readFileSync(task.file) : standInFile(task));
  archive.write('manifest', JSON.stringify(manifest));
  await archive.hold(git, stagedTree ? [...commits, stagedTree] : commits);

  const folder = worktreeOf(task);
  if (existsSync(folder)) await moveFolder(folder, archive.pathOf('files'), newTrashFolder(task.home));
  for (const { adminFolder } of registered) {
    renameSync(adminFolder, archive.pathOf('adminFolders', path.basename(adminFolder)));
  }
  if (existsSync(lastScreenFileOf(task))) renameSync(lastScreenFileOf(task), archive.pathOf('lastScreen'));
  return { kept: removedSchema.parse(manifest), deleteReplaceable: () => deleteReplaceable(archive, sorted) };
}

async function lookAtFiles(git: Git, task: Task): Promise<{ sorted: SortedFiles; stagedTree?: string }> {
  const folder = worktreeOf(task);
  if (!hasWorktree(task)) return { sorted: { tracked: [], replaceable: [], unique: namesIn(folder) } };
  const inside = git.at(folder);
  const sorted = await sortFiles(inside, task);
  const isStaged = (await inside.ask('diff-index', '--cached', '--quiet', 'HEAD', '--')) === null;
  return { sorted, stagedTree: isStaged ? await inside.run('write-tree') : undefined };
}

/** A removal that was cut short may have moved some of this already. */
async function describe(
  git: Git,
  task: Task,
  registered: Registration[],
  { unique, replaceable }: SortedFiles,
): Promise<Manifest> {
  const archive = Archive.of(task);
  const earlier = archive.read();
  const moved =
    earlier?.checkouts.filter(({ name }) => existsSync(archive.pathOf('adminFolders', name))) ?? [];
  const present = await Promise.all(registered.map((each) => describeCheckout(git, task, each)));
  const { id, slug, title, created_at, home } = task;
  return {
    version: 1,
    id,
    slug,
    title,
    created_at,
    project_root: home,
    removed_at: new Date().toISOString(),
    files: unique.slice(0, MAX_FILES_NOTED),
    file_count: unique.length,
    dropped: replaceable.slice(0, MAX_FILES_NOTED),
    tip: (await git.commitOf(localRef(branchOf(task)))) ?? earlier?.tip ?? null,
    checkouts: [...moved, ...present],
    record: { ...earlier?.record, ...readRecord(task), making: undefined, removed_from: undefined },
  };
}

async function describeCheckout(git: Git, task: Task, checkout: Registration): Promise<ArchivedCheckout> {
  const { adminFolder, folder } = checkout;
  const isNested = folder !== null && path.basename(folder) !== path.basename(worktreeOf(task));
  return {
    name: path.basename(adminFolder),
    folder: isNested ? path.relative(realPath(worktreeOf(task)), folder) : '',
    head: await headOf(git, adminFolder),
  };
}

/** The fewest commits that reach all that the task's checkouts have been on, since their reflogs are removed too. */
async function commitsOf(git: Git, manifest: Manifest, registered: Registration[]): Promise<string[]> {
  const noted: string[] = [];
  for (const { adminFolder } of registered) {
    noted.push(...AUTOSTASH_FILES.map((file) => readGitFile(adminFolder, file)));
    noted.push(...new Set(await commitsVisited(git, adminFolder)));
  }
  const input = [manifest.tip, ...manifest.checkouts.map(({ head }) => head), ...noted]
    .filter(Boolean)
    .join('\n');
  if (input === '') return [];
  const listing = await git.output(['rev-list', '--no-walk', '--ignore-missing', '--stdin'], { input });
  const commits = listing.split('\n').filter(Boolean);
  return commits.length > 1 ? git.lines('merge-base', '--independent', ...commits) : commits;
}

async function deleteReplaceable(archive: Archive, { tracked, replaceable }: SortedFiles): Promise<void> {
  const folder = archive.pathOf('files');
  const what = `delete all that ${folder} need not keep`;
  await ifPossible(what, () => deleteFrom(folder, replaceable));
  await ifPossible(what, () => {
    archive.write('dropped', tracked.join('\0'));
    return deleteFrom(folder, tracked);
  });
}

async function deleteFrom(folder: string, files: string[]): Promise<void> {
  const parents = new Set<string>();
  for (const file of files) {
    await rm(path.join(folder, file), { recursive: true, force: true });
    for (let parent = path.dirname(file); parent !== '.'; parent = path.dirname(parent)) parents.add(parent);
  }
  const deepestFirst = [...parents].toSorted((a, b) => b.length - a.length);
  for (const parent of deepestFirst.map((each) => path.join(folder, each))) {
    if (existsSync(parent) && namesIn(parent).length === 0) await rmdir(parent);
  }
}
