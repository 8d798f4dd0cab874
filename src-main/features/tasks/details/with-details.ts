import { existsSync } from 'node:fs';
import { groupBy } from '../../../contract/collections.ts';
import { NO_USAGE, type DetailedTask } from '../../../contract/tasks/details.ts';
import type { TaskSummary } from '../../../contract/tasks/tasks.ts';
import type { Caller } from '../../../core/operations/operation.ts';
import { ifPossible } from '../../../system/log.ts';
import { Git } from '../git/git.ts';
import { worktreeOf } from '../layout.ts';
import { readCatalog } from '../lifecycle/catalog.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { taskUsage } from '../operations/usage.ts';
import { NO_GIT_DETAILS, readGitDetails, type GitDetails } from './git-details.ts';

/** The tasks may be of several repositories. Git runs here, so that it holds up no terminal in the host. */
export async function withDetails(tasks: TaskSummary[], caller: Caller): Promise<DetailedTask[]> {
  const started = tasks.filter(({ status }) => status !== 'draft');
  const env = await caller.environment();
  const fromGit = new Map<TaskSummary, GitDetails | undefined>();
  const readAll = async (): Promise<void> => {
    for (const [home, ofHome] of groupBy(started, (task) => task.project_root)) {
      const details = await ifPossible(`see where the tasks of ${home} stand`, () =>
        readHome(home, ofHome, env),
      );
      for (const task of ofHome) fromGit.set(task, details?.get(task));
    }
  };
  const [usage] = await Promise.all([
    started.length > 0 ? taskUsage.run(undefined, caller) : null,
    readAll(),
  ]);
  return tasks.map((task) => ({
    ...task,
    ...(fromGit.get(task) ?? NO_GIT_DETAILS),
    ...(usage?.[task.worktree] ?? NO_USAGE),
  }));
}

async function readHome(
  home: string,
  summaries: TaskSummary[],
  env: NodeJS.ProcessEnv,
): Promise<Map<TaskSummary, GitDetails | undefined>> {
  // An agent may outlive its repository.
  const repository = existsSync(home) ? openRepository(home) : null;
  if (!repository?.gitFolder) return new Map();
  const byWorktree = new Map(readCatalog(repository).tasks.map((task) => [worktreeOf(task), task]));
  const subjects = summaries.flatMap((summary) => {
    const task = byWorktree.get(summary.worktree);
    return task ? { task, summary, status: summary.status } : [];
  });
  const details = await readGitDetails(new Git(home, env), subjects);
  return new Map(subjects.map(({ summary }, index) => [summary, details[index]]));
}
