import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import type { ProjectSummary, TaskList } from '../../../contract/tasks/tasks.ts';
import type { Still } from '../../../contract/tasks/terminal.ts';
import { refusal } from '../errors.ts';
import type { Repository } from '../git/repository.ts';
import { findTask, isSameTask, readCatalog } from '../lifecycle/catalog.ts';
import { knownRepositories, openRepository } from '../lifecycle/known-projects.ts';
import { summariseProject } from '../lifecycle/projects.ts';
import { readLastScreen } from '../lifecycle/record.ts';
import { listTasks, type RunningTask } from '../lifecycle/summary.ts';
import type { Task } from '../lifecycle/task.ts';
import type { RunningEntry } from '../protocol.ts';
import type { Host } from './host-client.ts';
import { runningTasks } from './running.ts';

// With no host, or with one of the first release, these read the files themselves.

export async function readProjects(host: Host | null): Promise<ProjectSummary[]> {
  if (host && !host.isOld) return host.call('host.projects', null);
  const entries = await runningTasks(host);
  return Promise.all(
    knownRepositories().map((repository) => summariseProject(repository, runningIn(repository, entries))),
  );
}

export async function readTasks(host: Host | null, folder: string): Promise<TaskList> {
  if (host && !host.isOld) return host.call('task.status', { project_root: folder });
  const repository = openRepository(folder);
  return listTasks(repository, runningIn(repository, await runningTasks(host)));
}

export async function readScreen(host: Host | null, address: TaskAddress): Promise<Still | null> {
  if (host && !host.isOld) return host.call('task.screen', address);
  const task = readTask(address);
  if (!(await isRunning(host, task))) return readLastScreen(task);
  throw refusal(
    'attach',
    'its session host is of an earlier release, which shows a running task only to a client that attaches. Attach to see it',
  );
}

export function readTask({ project_root: folder, task: ref }: TaskAddress): Task {
  return findTask(openRepository(folder), ref);
}

export async function isRunning(host: Host | null, task: Task): Promise<boolean> {
  const entries = await runningTasks(host);
  return entries.some((entry) => isEntryOf(task, entry));
}

function runningIn(repository: Repository, entries: RunningEntry[]): RunningTask[] {
  if (entries.length === 0) return [];
  return readCatalog(repository).tasks.flatMap((task) => {
    const status = entries.find((entry) => isEntryOf(task, entry))?.status;
    return status ? [{ task, state: { status, attention: null, exit_code: null, hung_up: false } }] : [];
  });
}

function isEntryOf(task: Task, entry: RunningEntry): boolean {
  return isSameTask(task, { ...entry, home: entry.project_root });
}
