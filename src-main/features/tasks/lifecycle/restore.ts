import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { TaskRef } from '../../../contract/tasks/requests.ts';
import { nameOf, type TaskOutcome } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { writeWhole } from '../../../system/whole-file.ts';
import { loadAgencyConfig } from '../config.ts';
import type { Repository } from '../git/repository.ts';
import { taskFileOf, type TaskPlace } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Manifest } from '../removed/archive.ts';
import { bringBack, refuseIfPlaceIsTaken } from '../removed/bring-back.ts';
import { listArchives } from '../removed/listing.ts';
import { lockLinkedHomes } from '../worktrees/linked-homes.ts';
import { hasWorktree } from '../worktrees/relink.ts';
import { copyIgnored } from '../worktrees/setup.ts';
import { isNamedBy, readCatalog, theOneMeant } from './catalog.ts';
import { homeForNewTasks } from './create.ts';
import { rememberHome } from './known-projects.ts';
import { stateWithoutSession } from './summary.ts';
import { briefOf, gitFor, readFields, type Task } from './task.ts';

/** The task's file comes first, so that a restore that is cut short is finished by whatever is next asked of the task. */
export async function restoreFromArchive(
  repository: Repository,
  ref: TaskRef,
  env?: NodeJS.ProcessEnv,
): Promise<TaskOutcome> {
  const { archive, ...manifest } = theOneMeant(
    listArchives(repository).filter((each) => isNamedBy(each, ref)),
    repository,
  );
  const place = placeFor(repository, manifest);
  const file = taskFileOf(place);
  refuseIfPlaceIsTaken(place, archive);
  if (!existsSync(file)) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeWhole(file, readFileSync(archive.pathOf('taskFile')));
  }
  const task = { ...place, file, ...readFields({ ...place, file }), repository };
  if (task.created_at !== manifest.created_at) throw refusal('taskFileTaken', { file });

  const git = gitFor(task, env);
  const notes = await bringBack(git, task).catch((error: unknown) => {
    throw refusal('partlyRestored', { task: nameOf(task), cause: errorMessage(error) });
  });
  lockLinkedHomes(repository);
  rememberHome(task.home);
  const copies = hasWorktree(task) ? (loadAgencyConfig(repository.root, task.home).worktree.copy ?? []) : [];
  notes.push(...(await copyIgnored(git, task, copies)));
  const { status } = await stateWithoutSession(task);
  return { ...briefOf(task, status), notes: [...notes, ...notesOnNamesake(task)] };
}

/** The checkout that held it may have been moved or removed. */
function placeFor(repository: Repository, { id, slug, project_root: home }: Manifest): TaskPlace {
  return { id, slug, home: repository.homes.includes(home) ? home : homeForNewTasks(repository) };
}

function notesOnNamesake(task: Task): string[] {
  const namesake = readCatalog(task.repository).tasks.find(
    ({ id, slug }) => slug === task.slug && id !== task.id,
  );
  return namesake ? [`${nameOf(namesake)} has the same name, so call this one ${nameOf(task)}.`] : [];
}
