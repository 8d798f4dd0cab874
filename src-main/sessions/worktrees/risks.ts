import { existsSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../contract/text/quantities.ts';
import { isWithin } from '../../leaks/protection.ts';
import { checkoutsOn, localRef, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { namesIn, realPath } from '../git/links.ts';
import { isMergedInto } from '../git/merged.ts';
import { describeUncommitted, hiddenEdits, nameFiles } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import type { Task } from '../tasks/task.ts';
import { registrationsOf } from './discard.ts';
import { nestedRisks } from './nested.ts';
import { hasWorktree } from './relink.ts';

/** What removing the task's worktree and branch would destroy, each as a clause. */
export async function workAtRisk(git: Git, task: Task): Promise<string[]> {
  const { count } = await unmergedWork(git, task);
  const unmerged = count > 0 ? [`it has ${plural(count, 'commit')} not merged into ${task.base_branch}`] : [];
  return [...(await filesAtRisk(git, task)), ...unmerged];
}

/** The task's commits that its base has not had, and the tips that lead to them. */
export async function unmergedWork(git: Git, task: Task): Promise<{ count: number; tips: string[] }> {
  const bases = await tipsOfBase(git, task.base_branch);
  const tips: string[] = [];
  for (const tip of await tipsThatWouldGo(git, task)) {
    const verdicts = await Promise.all(bases.map((base) => isMergedInto(git, base, tip)));
    if (!verdicts.includes(true)) tips.push(tip);
  }
  if (tips.length === 0) return { count: 0, tips };
  // A base branch is often deleted once it has been merged itself.
  const elsewhere = bases.length > 0 ? bases : [`--exclude=${branchOf(task)}`, '--branches', '--remotes'];
  return { count: await git.count(...tips, '--not', ...elsewhere), tips };
}

/** A checkout outside the task that is on its branch, which must then stay. */
export async function otherUserOfBranch(git: Git, task: Task): Promise<string | undefined> {
  const checkouts = await checkoutsOn(git, branchOf(task));
  return checkouts.find((folder) => existsSync(folder) && !isWithin(realPath(worktreeOf(task)), folder));
}

/** In the submodules, worktrees and clones inside the task's worktree. */
export function nestedWorkAtRisk(git: Git, task: Task): Promise<string[]> {
  const folder = worktreeOf(task);
  const doomed = [realPath(folder), ...registrationsOf(task).map(({ adminFolder }) => adminFolder)];
  return nestedRisks(git.at(folder), doomed);
}

async function filesAtRisk(git: Git, task: Task): Promise<string[]> {
  const folder = worktreeOf(task);
  if (!hasWorktree(task)) {
    return namesIn(folder).length > 0 ? [`${folder} holds files, and is not a git worktree`] : [];
  }
  const inside = git.at(folder);
  const locked = registrationsOf(task).filter(({ adminFolder }) =>
    existsSync(path.join(adminFolder, 'locked')),
  );
  const edits = await describeUncommitted(inside);
  const hidden = await hiddenEdits(inside);
  return [
    ...(edits ? [`${folder} has ${edits}`] : []),
    ...(hidden.length > 0
      ? [`${folder} has edits that git was told to overlook, in ${nameFiles(hidden)}`]
      : []),
    ...(await nestedWorkAtRisk(git, task)),
    ...locked.map((each) => `${each.folder ?? folder} is locked by git worktree lock`),
  ];
}

async function tipsThatWouldGo(git: Git, task: Task): Promise<string[]> {
  const keepsBranch = (await otherUserOfBranch(git, task)) !== undefined;
  const branch = keepsBranch ? null : await git.commitOf(localRef(branchOf(task)));
  // The agent may have left its branch, and committed on a detached HEAD. Git has that even when the folder is gone.
  const own = registrationsOf(task).find(
    ({ folder }) => path.basename(folder ?? '') === path.basename(worktreeOf(task)),
  );
  const head = own && (await git.commitOf(`worktrees/${path.basename(own.adminFolder)}/HEAD`));
  return [...new Set([branch, head].filter((tip) => typeof tip === 'string'))];
}
