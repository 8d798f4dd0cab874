import { readFileSync } from 'node:fs';

const GONE_OR_PRIVATE = new Set(['ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'ENOTDIR', 'EINVAL']);

/**
 * Returns null for what has vanished or is not ours to read, which is normal in a scan. Anything
 * else, such as running out of descriptors, must fail the scan: a missed user makes a PTY look leaked.
 */
export function unlessUnreadable<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (GONE_OR_PRIVATE.has((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

export function readText(file: string): string | null {
  return unlessUnreadable(() => readFileSync(file, 'utf8'));
}
