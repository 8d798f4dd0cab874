import { closeSync, openSync, readlinkSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { unlessUnreadable } from './procfs-read.ts';

/** With fewer, going there and back costs more than it saves. */
const WORTH_GOING_FROM = 16;

/**
 * Reads these links of one folder, with null for each that is gone or private. A sixth of the kernel's work on a link
 * is finding its folder, and Node has no `readlinkat`, so many are read from inside. A worker thread cannot go there.
 */
export function readLinks(folder: string, names: string[]): (string | null)[] {
  const readAll = (prefix: string): (string | null)[] =>
    names.map((name) => unlessUnreadable(() => readlinkSync(prefix + name)));

  const mayGo = isMainThread && names.length >= WORTH_GOING_FROM;
  // By descriptor, since our own folder may have been renamed or deleted.
  const wayBack = mayGo ? unlessUnreadable(() => openSync('.', 'r')) : null;
  if (wayBack === null) return readAll(`${folder}/`);
  try {
    const isInside = unlessUnreadable(() => process.chdir(folder)) !== null;
    return readAll(isInside ? '' : `${folder}/`);
  } finally {
    process.chdir(`/proc/self/fd/${wayBack}`);
    closeSync(wayBack);
  }
}
