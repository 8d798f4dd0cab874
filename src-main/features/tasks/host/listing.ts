import { existsSync } from 'node:fs';
import { groupBy } from '../../../contract/collections.ts';
import { nameOf, type ProjectSummary, type TaskList } from '../../../contract/tasks/tasks.ts';
import { ifPossible } from '../../../system/log.ts';
import type { Repository } from '../git/repository.ts';
import { readCatalog } from '../lifecycle/catalog.ts';
import { knownRepositories, openRepository, rememberHome } from '../lifecycle/known-projects.ts';
import { summariseProject } from '../lifecycle/projects.ts';
import { listTasks, summarise } from '../lifecycle/summary.ts';
import { gitFor } from '../lifecycle/task.ts';
import { expireArchives } from '../removed/listing.ts';
import { isUnfinished } from '../worktrees/checkout.ts';
import { lockLinkedHomes } from '../worktrees/linked-homes.ts';
import { hasWorktree, relink } from '../worktrees/relink.ts';
import type { Registry } from './registry.ts';

export async function listProject(registry: Registry, folder: string): Promise<TaskList> {
  const stranded = registry.strandedAt(folder).map(({ task, state }) => summarise(task, state));
  if (stranded.length > 0 && !existsSync(folder)) return { tasks: stranded, problems: [] };

  const repository = openRepository(folder);
  const { tasks, problems } = await listTasks(repository, registry.runsIn(repository));
  if (repository.gitFolder) await tidyRepository(repository);
  // It may have been moved or cloned here, and would otherwise be missing from the list of all.
  if (tasks[0]) rememberHome(tasks[0].project_root);
  return { tasks: [...tasks, ...stranded], problems };
}

async function tidyRepository(repository: Repository): Promise<void> {
  await mendAfterMove(repository);
  ifPossible(`lock the checkouts of ${repository.root}`, () => lockLinkedHomes(repository));
  await expireArchives(repository);
}

/** Links each worktree to its repository again after a move. Until then, an agent in it cannot commit. */
async function mendAfterMove(repository: Repository): Promise<void> {
  const broken = readCatalog(repository).tasks.filter((task) => !hasWorktree(task) && !isUnfinished(task));
  for (const task of broken) {
    await ifPossible(`mend the worktree of ${nameOf(task)}`, () => relink(gitFor(task), task));
  }
}

/** Every repository that has had tasks, and every agent that runs, wherever its repository has gone. */
export async function listProjects(registry: Registry): Promise<ProjectSummary[]> {
  const known = knownRepositories();
  const ofRuns = registry.all.filter((run) => !run.isStranded).map(({ task }) => task.repository);
  const repositories = groupBy([...known, ...ofRuns], ({ gitFolder, root }) => gitFolder ?? root);
  const summaries = [...repositories.values()].map(([each]) => summariseProject(each, registry.runsIn(each)));
  const present = await Promise.all(summaries);

  const strandedRuns = registry.all.filter((run) => run.isStranded);
  const stranded = groupBy(strandedRuns, ({ task }) => task.home);
  const missing = [...stranded].map(([root, runs]) => ({
    root,
    missing: true,
    tasks: runs.map(({ task, state }) => summarise(task, state)),
    problems: [],
    agents: [],
    removed: [],
  }));
  // What is left of a deleted repository may still look like a project.
  return [...present.filter(({ root }) => !stranded.has(root)), ...missing];
}
