import { existsSync } from 'node:fs';
import { groupBy } from '../../../contract/collections.ts';
import { NO_USAGE, type DetailedTask } from '../../../contract/tasks/details.ts';
import type { TaskSummary } from '../../../contract/tasks/tasks.ts';
import type { Caller } from '../../../core/operations/operation.ts';
import { ifPossible } from '../../../system/log.ts';
import { Git } from '../git/git.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { taskUsage } from '../operations/usage.ts';
import { NO_GIT_DETAILS, readGitDetails, type GitDetails } from './git-details.ts';

/** The tasks may be of several repositories. Git runs here, so that it holds up no terminal in the host. */
export async function withDetails(tasks: TaskSummary[], caller: Caller): Promise<DetailedTask[]> {
  // A task's file may have been set back to a draft, or never have been told of a start.
  const started = tasks.filter(({ status, worktree }) => status !== 'draft' || existsSync(worktree));
  const env = await caller.environment();
  const [usage, fromGit] = await Promise.all([
    started.length > 0 ? taskUsage.run(undefined, caller) : null,
    readAll(started, env),
  ]);
  return tasks.map((task) => ({
    ...task,
    ...(fromGit.get(task) ?? NO_GIT_DETAILS),
    ...(usage?.[task.worktree] ?? NO_USAGE),
  }));
}

async function readAll(tasks: TaskSummary[], env: NodeJS.ProcessEnv): Promise<Map<TaskSummary, GitDetails>> {
  const details = new Map<TaskSummary, GitDetails>();
  for (const [home, ofHome] of groupBy(tasks, (task) => task.project_root)) {
    // An agent may outlive its repository.
    const repository = existsSync(home) ? openRepository(home) : null;
    if (!repository?.gitFolder) continue;
    const read = await ifPossible(`see where the tasks of ${home} stand`, () =>
      readGitDetails(new Git(home, env), repository, ofHome),
    );
    for (const [task, own] of read ?? []) details.set(task, own);
  }
  return details;
}
