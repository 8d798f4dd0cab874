import { existsSync } from 'node:fs';
import { STAND_IN_AGENT } from '../../../contract/tasks/agents.ts';
import type { NewTaskParams } from '../../../contract/tasks/requests.ts';
import { nameOf, type TaskChoices } from '../../../contract/tasks/tasks.ts';
import { namesIn } from '../../../system/files.ts';
import { isInstalled, resolveAgents } from '../agents/agents.ts';
import { agentNamed, configOf, loadAgencyConfig, type AgencyConfig } from '../config.ts';
import { defaultBranch, listBranches, localRef, tipOfBase } from '../git/branches.ts';
import { Git } from '../git/git.ts';
import { adminFolderOf } from '../git/links.ts';
import { gitFolderOf, type Repository } from '../git/repository.ts';
import { agencyPath, BRANCH_PREFIX, type TaskName } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { readCatalog } from './catalog.ts';
import { hideOwnFiles, initHome } from './init.ts';
import { rememberHome } from './known-projects.ts';
import { recordNames, updateRecord } from './record.ts';
import { createTaskFile, listTaskFiles, type Task } from './task.ts';

/** The ids and slugs of `running` count as taken, even when their files are gone. */
export async function createTask(
  repository: Repository,
  params: NewTaskParams,
  running: TaskName[] = [],
): Promise<Task> {
  const gitFolder = gitFolderOf(repository);
  const home = homeForAgent(repository, params.agent);
  const git = new Git(home);
  await tipOfBase(git, params.base_branch);
  const branches = await git.lines('for-each-ref', '--format=%(refname:lstrip=3)', localRef(BRANCH_PREFIX));

  // Nothing waits from here on, so no other request can take the same id or slug.
  const others = [...existingNames(repository), ...running];
  const namesake = others.find((other) => [other.slug, nameOf(other)].includes(params.slug));
  if (namesake) throw refusal('slugTaken', { name: params.slug, task: nameOf(namesake) });
  let id = nextId(repository, [...branches, ...recordNames(gitFolder), ...running.map(nameOf)]);
  // Its whole name would otherwise take over another task's slug.
  const slugs = new Set(others.map(({ slug }) => slug));
  while (slugs.has(nameOf({ id, slug: params.slug }))) id++;
  if (existsSync(agencyPath(home, 'tasks'))) hideOwnFiles(repository);
  else initHome(repository, home);
  const task = { ...createTaskFile({ id, slug: params.slug, home }, params), repository };
  // An empty record, so that the id stays taken even if the file is deleted by hand.
  updateRecord(task, {});
  rememberHome(home);
  return task;
}

export async function taskChoices(repository: Repository, env: NodeJS.ProcessEnv): Promise<TaskChoices> {
  gitFolderOf(repository);
  const git = new Git(repository.root, env);
  const config = configOf(repository);
  const branches = await listBranches(git);
  return {
    root: repository.current,
    branches: branches.filter((name) => !name.startsWith(BRANCH_PREFIX)),
    default_branch: await defaultBranch(git),
    agents: [...config.agents].map(([name, agent]) => ({
      name,
      installed: isInstalled(agent, env, repository.current),
    })),
    default_agent: defaultAgent(config, env),
    taken_slugs: existingNames(repository).flatMap((task) => [task.slug, nameOf(task)]),
  };
}

/** The main checkout, since a linked one may be removed, and would take the worktrees inside it along. */
export function homeForNewTasks({ root, current }: Repository): string {
  const isProjectInSubfolder = adminFolderOf(current) === null;
  return isProjectInSubfolder ? current : root;
}

/** An agent that only this checkout's settings know keeps its task here. */
function homeForAgent(repository: Repository, agent: string): string {
  const home = homeForNewTasks(repository);
  if (loadAgencyConfig(repository.root, home).agents.has(agent)) return home;
  agentNamed(configOf(repository), agent);
  return repository.current;
}

export function defaultAgent(config: AgencyConfig, env: NodeJS.ProcessEnv): string | null {
  if (config.default_agent !== undefined) return config.default_agent;
  const presets = resolveAgents([]);
  // The settings' agents begin with the presets, in their order of preference.
  const candidates = [...config.agents].filter(([name]) => presets.has(name) && name !== STAND_IN_AGENT);
  return candidates.find(([, agent]) => isInstalled(agent, env))?.[0] ?? null;
}

function existingNames(repository: Repository): TaskName[] {
  const { tasks, unreadable } = readCatalog(repository);
  return [...tasks, ...unreadable];
}

/** Higher than the id in any file, branch or folder of an earlier task, which a new one would otherwise take over. */
function nextId({ homes }: Repository, traces: string[]): number {
  const files = homes.flatMap((home) => listTaskFiles(home).files.map(nameOf));
  const worktrees = homes.flatMap((home) => namesIn(agencyPath(home, 'worktrees')));
  const ids = [...traces, ...files, ...worktrees].map((name) => Number(/^(\d{1,15})-/.exec(name)?.[1] ?? 0));
  return ids.reduce((highest, id) => Math.max(highest, id), 0) + 1;
}
