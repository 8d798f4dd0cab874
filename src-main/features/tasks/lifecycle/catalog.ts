import { existsSync } from 'node:fs';
import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import type { TaskRef } from '../../../contract/tasks/requests.ts';
import { nameOf } from '../../../contract/tasks/tasks.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import type { Repository } from '../git/repository.ts';
import { taskFileOf, worktreeOf, type TaskName, type TaskPlace } from '../layout.ts';
import { refusal } from '../refusals/refusal.ts';
import { readRecord } from './record.ts';
import { listTaskFiles, listWorktrees, readFields, type Task, type TaskFile } from './task.ts';

export interface Catalog {
  /** By id. */
  tasks: Task[];
  /** Each with what is wrong with it. */
  unreadable: (TaskFile & { error: unknown })[];
  problems: string[];
}

/** The tasks of all a repository's checkouts. */
export function readCatalog(repository: Repository): Catalog {
  const listings = repository.homes.map(listTaskFiles);
  const copies: Task[] = [];
  const unreadable: Catalog['unreadable'] = [];
  for (const file of listings.flatMap(({ files }) => files)) {
    try {
      copies.push({ ...file, ...readFields(file), repository });
    } catch (error) {
      unreadable.push({ ...file, error });
    }
  }

  // A task file that was committed shows up in every checkout, and is still one task.
  const tasks = [...groupBy(copies, (task) => `${nameOf(task)} ${task.created_at}`).values()]
    .map(original)
    .filter((task) => !isCopyOfRemoved(task));
  const strays = listings.flatMap((listing) => listing.strays);
  const problems = [
    ...strays.map((file) => errorMessage(`${file}: a task's name must look like 1-my-slug.md`)),
    ...unreadable.map(({ error }) => errorMessage(error)),
    ...repository.homes.flatMap((home) => filelessWorktrees(home, [...copies, ...unreadable])),
  ];
  return { tasks: tasks.sort((a, b) => a.id - b.id), unreadable, problems };
}

/** `running` are known without their files, which `git stash` or an editor may have taken away. */
export function findTask(repository: Repository, ref: TaskRef, running: Task[] = []): Task {
  const { tasks, unreadable } = readCatalog(repository);
  const all = [...tasks, ...except(running, tasks), ...except(unreadable, running)];
  const matches = all.filter((task) => isNamedBy(task, ref));
  const chosen = theOneMeant(matches, repository);
  if ('error' in chosen) throw chosen.error;
  return chosen;
}

/** What a person typed: an id, a slug, or `ID-SLUG`, which is never mistaken for either. */
export function findByWord<Found extends TaskPlace>(
  candidates: Found[],
  word: string,
  repository: Pick<Repository, 'current'>,
): Found {
  const byName = candidates.filter((task) => nameOf(task) === word);
  const byPart = candidates.filter(
    ({ id, slug }) => slug === word || (/^\d+$/.test(word) && id === Number(word)),
  );
  return theOneMeant(byName.length > 0 ? byName : byPart, repository);
}

export function isNamedBy(task: TaskName, { id, slug }: TaskRef): boolean {
  return task.id === (id ?? task.id) && task.slug === (slug ?? task.slug);
}

export function isSameTask(one: TaskPlace, other: TaskPlace): boolean {
  return one.home === other.home && isNamedBy(one, other);
}

export function except<Each extends TaskPlace>(tasks: Each[], others: TaskPlace[]): Each[] {
  return tasks.filter((task) => !others.some((other) => isSameTask(task, other)));
}

export function theOneMeant<Found extends TaskPlace>(
  matches: Found[],
  { current }: Pick<Repository, 'current'>,
): Found {
  // Two checkouts may each have a task with this id or slug. Then the current checkout's is meant.
  const here = matches.filter(({ home }) => home === current);
  const isSamePartElsewhere = (task: Found): boolean =>
    here.some(({ id, slug }) => id === task.id || slug === task.slug);
  const [first, ...others] = matches.filter((task) => task.home === current || !isSamePartElsewhere(task));
  if (!first) throw refusal('taskNotFound');
  if (others.length === 0) return first;

  const all = [first, ...others];
  if (all.some((task) => nameOf(task) !== nameOf(first))) {
    throw refusal('ambiguousName', { choices: all.map(nameOf) });
  }
  throw refusal('ambiguousCheckout', { task: nameOf(first), choices: all.map(({ home }) => home) });
}

/** Task files are often untracked, or committed on one branch, so everyday git takes them away. */
function filelessWorktrees(home: string, known: TaskPlace[]): string[] {
  const accounted = new Set(known.map(worktreeOf));
  const orphans = listWorktrees(home).filter((task) => !accounted.has(worktreeOf(task)));
  return orphans.map((task) =>
    errorMessage(
      `${taskFileOf(task)}: it is missing, and its worktree is still there. If git stash or git switch took it, bring it back. Otherwise the work is in ${worktreeOf(task)}, which git worktree remove deletes`,
    ),
  );
}

/** The copy that has the worktree, or else the main checkout's, which comes first. */
function original(copies: NonEmpty<Task>): Task {
  return copies.find((task) => existsSync(worktreeOf(task))) ?? copies[0];
}

/** A removed task's file may live on in another checkout. If it is back where it was removed, it was put back on purpose. */
function isCopyOfRemoved(task: Task): boolean {
  const { removed_from: home } = readRecord(task);
  return home !== undefined && home !== task.home && task.home !== task.repository.root;
}
