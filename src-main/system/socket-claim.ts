import { once } from 'node:events';
import { accessSync, constants, lstatSync, mkdirSync, rmSync } from 'node:fs';
import type { Server } from 'node:net';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { tryConnect } from './sockets.ts';
import { PRIVATE_FOLDER, PRIVATE_UMASK } from './whole-file.ts';

/** The lock is held only for a moment, so one this old was left by a process that died. */
const LOCK_STALE_MS = 5000;
/** About ten seconds in all, which outlasts a stale lock. */
const LOCK_RETRIES = { retries: 100, minTimeout: 20, maxTimeout: 100 };

/**
 * Listens on a socket unless a live process does already. The socket is the lock, since it cannot go
 * stale as a PID can. The lock file only keeps two newcomers from removing each other's socket.
 */
export async function claimSocket(file: string, server: Server): Promise<boolean> {
  mkdirSync(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  // Found out now, since the lock below would retry for ten seconds first.
  accessSync(path.dirname(file), constants.W_OK);
  const release = await lock(file, { realpath: false, stale: LOCK_STALE_MS, retries: LOCK_RETRIES });
  try {
    const rival = await tryConnect(file);
    if (rival) {
      rival.destroy();
      return false;
    }
    if (lstatSync(file, { throwIfNoEntry: false })?.isSocket() === false) {
      throw new Error(`${file} exists and is not a socket.`);
    }
    rmSync(file, { force: true });
    // Created private, so that nobody can connect before the mode is set.
    const umask = process.umask(PRIVATE_UMASK);
    server.listen(file);
    process.umask(umask);
    await once(server, 'listening');
    return true;
  } finally {
    await release();
  }
}
