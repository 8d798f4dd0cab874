import type { TaskAddress } from '../../contract/sessions/requests.ts';
import type { ProjectSummary, TaskList } from '../../contract/sessions/tasks.ts';
import type { Still } from '../../contract/sessions/terminal.ts';
import { refusal } from '../errors.ts';
import type { Repository } from '../git/repository.ts';
import type { RunningEntry } from '../protocol.ts';
import { findTask, isSameTask, readCatalog } from '../tasks/catalog.ts';
import { knownRepositories, openRepository } from '../tasks/known-projects.ts';
import { summariseProject } from '../tasks/projects.ts';
import { readLastScreen } from '../tasks/record.ts';
import { listTasks, type RunningTask } from '../tasks/summary.ts';
import type { Task } from '../tasks/task.ts';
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
