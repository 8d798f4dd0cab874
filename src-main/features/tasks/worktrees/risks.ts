import { existsSync } from 'node:fs';
import path from 'node:path';
import { nameFiles } from '../../../contract/tasks/changes.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { isWithin } from '../../../core/processes/protection.ts';
import { namesIn } from '../../../system/files.ts';
import { logFailure } from '../../../system/log.ts';
import { checkoutsOn, headOf, localRef, tipsOfBase } from '../git/branches.ts';
import type { Git } from '../git/git.ts';
import { realPath } from '../git/links.ts';
import { findOpenWork } from '../git/open-work.ts';
import { commitsMadeIn } from '../git/reflog.ts';
import { hiddenEdits } from '../git/working-files.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { latestMerge, mergeStateIn } from '../lifecycle/merge-state.ts';
import type { Task } from '../lifecycle/task.ts';
import type { Facts } from '../refusals/facts.ts';
import { adminFolderOfTask, registrationsOf } from './discard.ts';
import { checkoutsBelow, nestedRisks, uncommittedRisks } from './nested.ts';
import { hasWorktree } from './relink.ts';

/** What removing the task's worktree and branch would destroy, each as a clause. */
export async function workAtRisk(git: Git, task: Task): Promise<string[]> {
  const count = await countUnmerged(git, task);
  const unmerged = count > 0 ? [`it has ${plural(count, 'commit')} not merged into ${task.base_branch}`] : [];
  return [...(await filesAtRisk(git, task)), ...unmerged];
}

/** The commits that lead to all the task's work: its branch's, and its worktree's where the agent has left that. */
export async function ownTips(git: Git, task: Task): Promise<string[]> {
  const branch = await git.commitOf(localRef(branchOf(task)));
  const tips = branch ? [branch] : [];
  const adminFolder = adminFolderOfTask(task);
  const head = adminFolder && (await headOf(git, adminFolder));
  if (!head || head === branch) return tips;

  const bases = await tipsOfBase(git, task.base_branch);
  const beyond = await git.lines('rev-list', head, '--not', ...tips, ...bases);
  const made = await commitsMadeIn(git, adminFolder);
  const isOnNoBranch = (await git.count(head, '--not', '--branches', '--tags', '--remotes')) > 0;
  // Otherwise it has only checked out someone else's work, which stays where it is.
  return isOnNoBranch || beyond.some((commit) => made.has(commit)) ? [...tips, head] : tips;
}

/** A checkout outside the task that is on its branch, which must then stay. */
export async function otherUserOfBranch(git: Git, task: Task): Promise<string | undefined> {
  const checkouts = await checkoutsOn(git, branchOf(task));
  return checkouts.find((folder) => existsSync(folder) && !isWithin(realPath(worktreeOf(task)), folder));
}

/** Cheap for a task that has no submodules. */
export async function submoduleWorkAtRisk(git: Git, task: Task): Promise<string[]> {
  return existsSync(path.join(worktreeOf(task), '.gitmodules')) ? nestedWorkAtRisk(git, task) : [];
}

/** A rebase or the like that has stopped half-way, in its worktree or in a checkout inside that. */
export async function openWorkIn(git: Git, task: Task): Promise<Facts<'openWork'> | null> {
  if (!hasWorktree(task)) return null;
  const folder = worktreeOf(task);
  for (const checkout of [folder, ...(await checkoutsBelow(folder))]) {
    // One that git cannot read is a risk of its own.
    const openWork = await findOpenWork(git.at(checkout)).catch((error: unknown) =>
      logFailure(`could not look into ${checkout}`, error),
    );
    if (openWork) return openWork;
  }
  return null;
}

/** In the submodules, worktrees and clones inside the task's worktree. */
function nestedWorkAtRisk(git: Git, task: Task): Promise<string[]> {
  const adminFolders = registrationsOf(task).map(({ adminFolder }) => adminFolder);
  return nestedRisks(git, realPath(worktreeOf(task)), adminFolders);
}

async function filesAtRisk(git: Git, task: Task): Promise<string[]> {
  const folder = worktreeOf(task);
  if (!hasWorktree(task)) {
    const holdsFiles = namesIn(folder).length > 0;
    return holdsFiles ? [`${folder} holds files, and is not a git worktree`] : nestedWorkAtRisk(git, task);
  }
  const inside = git.at(folder);
  const locked = registrationsOf(task).filter(({ adminFolder }) =>
    existsSync(path.join(adminFolder, 'locked')),
  );
  const hidden = await hiddenEdits(inside);
  return [
    ...(await uncommittedRisks(inside)),
    ...(hidden.length > 0
      ? [`${folder} has edits that git was told to overlook, in ${nameFiles(hidden)}`]
      : []),
    ...(await nestedWorkAtRisk(git, task)),
    ...locked.map((each) => `${each.folder ?? folder} is locked by git worktree lock`),
  ];
}

/** The commits that would go with the task, and that its base has not been given. */
async function countUnmerged(git: Git, task: Task): Promise<number> {
  const bases = await tipsOfBase(git, task.base_branch);
  const keepsBranch = (await otherUserOfBranch(git, task)) !== undefined;
  const staying = keepsBranch ? await git.commitOf(localRef(branchOf(task))) : null;
  const tips: string[] = [];
  for (const tip of await ownTips(git, task)) {
    if (tip !== staying && (await mergeStateIn(git, task, bases, tip)) === 'unmerged') tips.push(tip);
  }
  if (tips.length === 0) return 0;

  // A base branch is often deleted once it has been merged itself.
  const [base] = bases;
  if (!base) return git.count(...tips, '--not', `--exclude=${branchOf(task)}`, '--branches', '--remotes');
  const squashed = (await latestMerge(git, task, base))?.tip;
  return git.count(...tips, '--not', ...bases, ...(squashed ? [squashed] : []));
}
