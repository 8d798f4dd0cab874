import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { hasCode } from './files.ts';

/** The size of `sun_path`, less its terminator. A longer path would be cut short without a word. */
const PATH_LIMITS = { darwin: 103, linux: 107 };
const MAX_PATH_BYTES = process.platform === 'darwin' ? PATH_LIMITS.darwin : PATH_LIMITS.linux;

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
  return hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ENOTSOCK');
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
