import { closeSync, openSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { hasCode } from '../../../system/files.ts';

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

/** Null also for a part of a process's memory that is not mapped. */
export function readBytes(file: string, position: number, length: number): Buffer | null {
  return unlessUnreadable(() => {
    const fd = openSync(file, 'r');
    try {
      const bytes = Buffer.alloc(length);
      return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
    } catch (error) {
      if (hasCode(error, 'EIO')) return null;
      throw error;
    } finally {
      closeSync(fd);
    }
  });
}

export function namespaceOf(pid: number | 'self', kind: string): string | null {
  return unlessUnreadable(() => readlinkSync(`/proc/${pid}/ns/${kind}`));
}
