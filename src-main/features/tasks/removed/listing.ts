import { existsSync, statSync } from 'node:fs';
import { KEEP_DAYS, removedSchema, type RemovedTask } from '../../../contract/tasks/tasks.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { trustedTime } from '../../../system/trusted-time.ts';
import { Git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { readCatalog } from '../lifecycle/catalog.ts';
import { Archive, type Manifest } from './archive.ts';

/** The latest first. */
export function listRemoved(repository: Repository): RemovedTask[] {
  const latestFirst = listArchives(repository).toSorted((a, b) => b.removed_at.localeCompare(a.removed_at));
  return latestFirst.map((manifest) => removedSchema.parse(manifest));
}

/** With those of tasks whose removal or restore was cut short. */
export function listArchives(repository: Repository): (Manifest & { archive: Archive; home: string })[] {
  return Archive.allIn(repository).flatMap((archive) => {
    const manifest = archive.read();
    return manifest ? { ...manifest, archive, home: manifest.project_root } : [];
  });
}

/** Deletes for good what has been kept for its time. */
export async function expireArchives(repository: Repository): Promise<void> {
  const isDueAt = (now: number) => (archive: Archive) => removalTimeOf(archive) < now - KEEP_DAYS * DAY_MS;
  const dueByClock = archivesOfRemoved(repository).filter(isDueAt(Date.now()));
  if (dueByClock.length === 0) return;
  for (const archive of dueByClock.filter(isDueAt(trustedTime()))) {
    await ifPossible(`delete ${archive.folder}`, () => archive.delete(new Git(repository.root)));
  }
}

function archivesOfRemoved(repository: Repository): Archive[] {
  const archives = Archive.allIn(repository);
  if (archives.length === 0) return [];
  const ofListed = new Set(readCatalog(repository).tasks.map((task) => Archive.of(task).folder));
  return archives.filter(({ folder }) => !ofListed.has(folder));
}

function removalTimeOf(archive: Archive): number {
  const manifest = archive.read();
  if (manifest) return Date.parse(manifest.removed_at);
  // An unreadable manifest may be a later Honk's, so it stays. With none, the folder is left from a deletion.
  return existsSync(archive.pathOf('manifest')) ? Infinity : statSync(archive.folder).mtimeMs;
}
