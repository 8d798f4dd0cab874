import { localRef, readTips } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { History, pathsChangedInEach } from '../git/history.ts';
import { adminFolderOf, readGitFile } from '../git/links.ts';
import { BRANCH_PREFIX, branchOf, worktreeOf } from '../layout.ts';
import { readRecord } from './record.ts';
import type { Task } from './task.ts';

/**
 * Of one repository's merged tasks, those that have not moved since, and in whose files the base has not either.
 * That is most of them, and a few runs of git show it for all.
 */
export async function untouchedSinceMerge(git: Git, tasks: Task[]): Promise<Task[]> {
  const tips = await readTips(git, [BRANCH_PREFIX, ...tasks.map((task) => task.base_branch)].map(localRef));
  const unmoved = tasks.flatMap((task) => {
    const { merged, base_commit: began } = readRecord(task);
    const base = tips.get(localRef(task.base_branch));
    if (!merged || !began || !base) return [];
    const isUnmoved = tips.get(localRef(branchOf(task))) === merged.tip && isOnItsBranch(task);
    return isUnmoved
      ? { task, work: { from: began, to: merged.tip }, since: { from: merged.into, to: base } }
      : [];
  });
  if (unmoved.length === 0) return [];

  const history = await History.read(
    git,
    unmoved.flatMap(({ since }) => [since.from, since.to]),
  );
  const ofWork = await pathsChangedInEach(
    git,
    unmoved.map(({ work }) => work),
  );
  const ofBase = await pathsChangedInEach(
    git,
    unmoved.map(({ since }) => since),
  );
  const untouched = unmoved.filter(({ since }, index) => {
    const isInBase = history.count(since.from, [since.to]) === 0;
    return isInBase && [...(ofWork[index] ?? [])].every((file) => !ofBase[index]?.has(file));
  });
  return untouched.map(({ task }) => task);
}

function isOnItsBranch(task: Task): boolean {
  const adminFolder = adminFolderOf(worktreeOf(task));
  return adminFolder !== null && readGitFile(adminFolder, 'HEAD') === `ref: ${localRef(branchOf(task))}`;
}
