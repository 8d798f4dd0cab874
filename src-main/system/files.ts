import { readdirSync, readFileSync } from 'node:fs';
import type * as z from 'zod';
import { ifPossible } from './log.ts';

/** Whether a system call failed with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

export function unlessMissing<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
    throw error;
  }
}

/** For /proc, where a process may exit at any moment, or be another user's. */
export function ifVisible<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return null;
    throw error;
  }
}

/** None for a folder that is not there. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** One of Honk's own files. Null when it is missing, or damaged, which is logged. */
export function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | null {
  const read = (): Value => schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  return ifPossible(`read ${file}`, () => unlessMissing(read)) ?? null;
}
