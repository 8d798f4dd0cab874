import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { logFailure } from './log.ts';

/** Another program's file, if it is a regular one of at most this size. It never waits on a FIFO. */
export function readUntrustedFile(file: string, maxBytes: number): Promise<Buffer | null> {
  return unlessUnreadable(file, async () => {
    // Merely opening a device can set it off.
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > maxBytes) return null;
    // It may have been swapped or have grown since, hence the flags and the fixed length.
    const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    try {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(stats.size), 0, stats.size, 0);
      return buffer.subarray(0, bytesRead);
    } finally {
      await handle.close();
    }
  });
}

export function resolveUntrustedPath(file: string): Promise<string | null> {
  return unlessUnreadable(file, () => realpath(file));
}

async function unlessUnreadable<Value>(file: string, read: () => Promise<Value>): Promise<Value | null> {
  try {
    return await read();
  } catch (error) {
    // These are guesses at a path, so most name nothing.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') logFailure(`Could not read ${file}`, error);
    return null;
  }
}
