import { existsSync, renameSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { hasCode } from '../../../system/files.ts';

/** Wherever this is interrupted, one of the two places has the whole folder. `trash` is a free name on its old disk. */
export async function moveFolder(from: string, to: string, trash: string): Promise<void> {
  try {
    return renameSync(from, to);
  } catch (error) {
    // A checkout may be on another disk than its repository.
    if (!hasCode(error, 'EXDEV')) throw error;
  }

  const draft = `${to}.copying`;
  try {
    await rm(draft, { recursive: true, force: true });
    await cp(from, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    renameSync(draft, to);
  } finally {
    if (existsSync(draft)) await rm(draft, { recursive: true, force: true });
  }
  renameSync(from, trash);
}
