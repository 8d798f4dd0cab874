import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../contract/text/quantities.ts';
import { refusal } from '../errors.ts';
import { branchOf, worktreeOf } from '../layout.ts';
import { Git } from './git.ts';
import type { Task } from './task-file.ts';

/** Makes the task's worktree and branch, or takes them up again as they were left. */
export async function ensureWorktree(root: string, task: Task, env: NodeJS.ProcessEnv): Promise<string> {
  const folder = worktreeOf(root, task);
  if (isWorktree(folder)) return folder;

  const git = new Git(root, env);
  const branch = `refs/heads/${branchOf(task)}`;
  const [start] = await git.existing(branch, ...baseRefs(task));
  if (!start) throw refusal('baseBranch', `base branch not found: ${task.base_branch}`);
  if (start !== branch) {
    await git.run('worktree', 'add', '--no-track', '-b', branchOf(task), folder, start);
  } else {
    // Git still lists a worktree whose folder was deleted by hand.
    if (!existsSync(folder)) await git.attempt('worktree', 'remove', folder);
    await git.run('worktree', 'add', folder, branchOf(task));
  }
  return folder;
}

/** What removing the task would destroy, or null when it would destroy nothing. */
export async function workAtRisk(root: string, task: Task): Promise<string | null> {
  const folder = worktreeOf(root, task);
  const git = new Git(root);
  const tips = await git.existing(`refs/heads/${branchOf(task)}`);
  if (isWorktree(folder)) {
    const inside = new Git(folder);
    if (await inside.run('status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=none')) {
      return `${folder} has uncommitted changes`;
    }
    // The agent may have left its branch, and committed on a detached HEAD.
    tips.push(await inside.run('rev-parse', 'HEAD'));
  } else if (existsSync(folder) && readdirSync(folder).length > 0) {
    return `${folder} holds files, and is not a git worktree`;
  }
  if (tips.length === 0) return null;
  const bases = await git.existing(...baseRefs(task));
  const unmerged = Number(await git.run('rev-list', '--count', ...tips, '--not', ...bases, '--'));
  return unmerged > 0 ? `it has ${plural(unmerged, 'commit')} not merged into ${task.base_branch}` : null;
}

export async function removeWorktree(root: string, task: Task, force: boolean): Promise<void> {
  const folder = worktreeOf(root, task);
  const git = new Git(root);
  if (isWorktree(folder)) {
    // Unforced, git also refuses a worktree with submodules, whose commits may exist nowhere else.
    await git.run('worktree', 'remove', ...(force ? ['--force'] : []), folder);
  } else {
    rmSync(folder, { recursive: true, force: true });
    await git.attempt('worktree', 'remove', folder);
  }
  if ((await git.existing(`refs/heads/${branchOf(task)}`)).length > 0) {
    await git.run('branch', '-D', branchOf(task));
  }
}

function isWorktree(folder: string): boolean {
  return existsSync(path.join(folder, '.git'));
}

function baseRefs({ base_branch: base }: Task): string[] {
  return [`refs/heads/${base}`, `refs/remotes/origin/${base}`];
}
