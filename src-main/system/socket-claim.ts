import { once } from 'node:events';
import { accessSync, constants, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { PRIVATE_FOLDER, PRIVATE_UMASK } from './file-modes.ts';

/** The size of `sun_path`, less its terminator. A longer path would be cut short without a word. */
const PATH_LIMITS = { darwin: 103, linux: 107 };
const MAX_PATH_BYTES = process.platform === 'darwin' ? PATH_LIMITS.darwin : PATH_LIMITS.linux;
/** The lock is held only for a moment, so one this old was left by a process that died. */
const LOCK_STALE_MS = 5000;
/** About ten seconds in all, which outlasts a stale lock. */
const LOCK_RETRIES = { retries: 100, minTimeout: 20, maxTimeout: 100 };

export function fitsSocket(file: string): boolean {
  return Buffer.byteLength(file) <= MAX_PATH_BYTES;
}

export function checkSocketPath(file: string, variable: string): string {
  if (fitsSocket(file)) return file;
  const bytes = Buffer.byteLength(file);
  throw new Error(
    `The socket path ${file} is too long: ${bytes} bytes, of at most ${MAX_PATH_BYTES}. Set ${variable} to a shorter path.`,
  );
}

/** A connection to the process that listens there, or null when none does. */
export async function tryConnect(file: string): Promise<Socket | null> {
  const socket = connect(file);
  try {
    await once(socket, 'connect');
    socket.on('error', () => {}); // The other process has gone, which callers learn from 'close'.
    return socket.resume();
  } catch (error) {
    if (isNobodyListening(error)) return null;
    throw error;
  }
}

export function isNobodyListening(error: unknown): boolean {
  return ['ENOENT', 'ECONNREFUSED', 'ENOTSOCK'].includes((error as NodeJS.ErrnoException).code ?? '');
}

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

/** Asks a service to stop, and returns once it has exited. False when it was not running. */
export async function stopAndWait(file: string, askToStop: () => Promise<unknown>): Promise<boolean> {
  const connection = await tryConnect(file);
  if (!connection) return false;
  const closed = new Promise((resolve) => connection.once('close', resolve));
  try {
    await askToStop();
    await closed;
    return true;
  } finally {
    connection.destroy();
  }
}
