import { existsSync } from 'node:fs';
import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import { readTextFile } from '../../../settings/toml-file.ts';
import { ifPossible } from '../../../system/log.ts';
import { stateFile, writeStateFile } from '../../../system/paths.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { agencyPath } from '../layout.ts';
import { findTask } from './catalog.ts';
import type { Task } from './task.ts';

/** Each one's task files are read whenever the app lists the tasks. */
const MAX_HOMES = 50;

export function openRepository(folder: string): Repository {
  return findRepository(folder, knownHomes());
}

export function readTask({ project_root: folder, task: ref }: TaskAddress): Task {
  return findTask(openRepository(folder), ref);
}

/** Those that have had tasks, most recently added first. */
export function knownRepositories(): Repository[] {
  const homes = knownHomes();
  const repositories = new Map<string, Repository>();
  for (const home of homes) {
    const repository = ifPossible(`open ${home}`, () => findRepository(home, homes));
    if (repository && !repositories.has(repository.root)) repositories.set(repository.root, repository);
  }
  return [...repositories.values()];
}

export function rememberHome(home: string): void {
  const known = knownHomes();
  if (known.includes(home)) return;
  const lines = [home, ...known].slice(0, MAX_HOMES);
  const text = `${lines.join('\n')}\n`;
  ifPossible(`write ${stateFile('projects')}`, () => writeStateFile('projects', text, { flush: false }));
}

function knownHomes(): string[] {
  const text = ifPossible('read the list of projects', () => readTextFile(stateFile('projects')));
  const homes = text?.split('\n') ?? [];
  return homes.filter((home) => home !== '' && existsSync(agencyPath(home)));
}
