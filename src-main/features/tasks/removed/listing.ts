import { existsSync, statSync } from 'node:fs';
import { KEEP_DAYS, removedSchema, type RemovedTask } from '../../../contract/tasks/removed.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { trustedTime } from '../../../system/trusted-time.ts';
import { Git } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { readCatalog } from '../lifecycle/catalog.ts';
import { Keep, type Manifest } from './keep.ts';

/** The latest first. */
export function listRemoved(repository: Repository): RemovedTask[] {
  const latestFirst = listKeeps(repository).toSorted((a, b) => b.removed_at.localeCompare(a.removed_at));
  return latestFirst.map((manifest) => removedSchema.parse(manifest));
}

/** With those of tasks whose removal or restore was cut short. */
export function listKeeps(repository: Repository): (Manifest & { keep: Keep; home: string })[] {
  return Keep.allIn(repository).flatMap((keep) => {
    const manifest = keep.read();
    return manifest ? { ...manifest, keep, home: manifest.project_root } : [];
  });
}

/** Deletes for good what has been kept for its time. */
export async function expireKeeps(repository: Repository): Promise<void> {
  const isDueAt = (now: number) => (keep: Keep) => removalTimeOf(keep) < now - KEEP_DAYS * DAY_MS;
  const dueByClock = keepsOfRemoved(repository).filter(isDueAt(Date.now()));
  if (dueByClock.length === 0) return;
  for (const keep of dueByClock.filter(isDueAt(trustedTime()))) {
    await keep
      .delete(new Git(repository.root))
      .catch((error: unknown) => logFailure(`could not delete ${keep.folder}`, error));
  }
}

function keepsOfRemoved(repository: Repository): Keep[] {
  const keeps = Keep.allIn(repository);
  if (keeps.length === 0) return [];
  const ofListed = new Set(readCatalog(repository).tasks.map((task) => Keep.of(task).folder));
  return keeps.filter(({ folder }) => !ofListed.has(folder));
}

function removalTimeOf(keep: Keep): number {
  const manifest = keep.read();
  if (manifest) return Date.parse(manifest.removed_at);
  // One that cannot be read may be a later Honk's. Without any, the folder is what a deletion left.
  return existsSync(keep.pathOf('manifest')) ? Infinity : statSync(keep.folder).mtimeMs;
}
