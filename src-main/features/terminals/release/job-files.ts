import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PRIVATE_FILE } from '../../../system/whole-file.ts';

/** All that Honk and a route's program say to each other. They are files, so that neither waits for the other. */
export interface JobFiles {
  order: number;
  report: number;
  errors: number;
}

export async function withJobFiles<Result>(
  order: unknown,
  use: (files: JobFiles) => Promise<Result>,
): Promise<Result> {
  const files = { errors: openNameless(), report: openNameless(), order: openNameless() };
  try {
    // At a position, which leaves the offset at the start for the reader.
    const orderBytes = Buffer.from(JSON.stringify(order));
    const written = writeSync(files.order, orderBytes, 0, orderBytes.length, 0);
    if (written < orderBytes.length) throw new Error(`the disk that holds ${tmpdir()} is full`);
    return await use(files);
  } finally {
    for (const fd of Object.values(files)) closeSync(fd);
  }
}

export function readAll(fd: number): string {
  const bytes = Buffer.alloc(fstatSync(fd).size);
  readSync(fd, bytes, 0, bytes.length, 0);
  return bytes.toString();
}

export function lastWordsIn({ errors }: JobFiles): string {
  return readAll(errors).trim().split('\n').at(-1) || 'it printed nothing';
}

/** A file with no name leaves nothing behind, whoever is killed and whenever. */
function openNameless(): number {
  const file = path.join(tmpdir(), `honk-release-${crypto.randomUUID()}`);
  const fd = openSync(file, 'wx+', PRIVATE_FILE);
  unlinkSync(file);
  return fd;
}
