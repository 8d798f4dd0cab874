import { rm } from 'node:fs/promises';

/** Deletes a folder that something may be writing to. Not with `rmSync`, whose retries never list it again. */
export function removeLiveFolder(folder) {
  return rm(folder, { recursive: true, force: true, maxRetries: 10 });
}
