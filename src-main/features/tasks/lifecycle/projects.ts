import type { ProjectSummary } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { ifPossible } from '../../../system/log.ts';
import { loadAgencyConfig } from '../config.ts';
import type { Repository } from '../git/repository.ts';
import { listRemoved } from '../removed/listing.ts';
import { listTasks, type RunningTask } from './summary.ts';

/** Never rejects, so that one repository that cannot be read hides no other. */
export async function summariseProject(repository: Repository, runs: RunningTask[]): Promise<ProjectSummary> {
  const { root } = repository;
  const list = await listTasks(repository, runs).catch((error: unknown) => ({
    tasks: [],
    problems: [errorMessage(error)],
  }));
  // The user is told of broken settings when a task is made or started.
  const config = ifPossible(`read the settings of ${root}`, () => loadAgencyConfig(root));
  const removed = ifPossible(`list the removed tasks of ${root}`, () => listRemoved(repository)) ?? [];
  return { root, missing: false, ...list, removed, agents: [...(config?.agents.keys() ?? [])] };
}
