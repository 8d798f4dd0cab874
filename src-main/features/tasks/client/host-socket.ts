import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tryConnect } from '../../../system/sockets.ts';
import { hostSockets } from '../socket-paths.ts';

/** The socket on which a host listens, or null when none does. It never starts one. */
export async function findHost(): Promise<string | null> {
  const found = await reachHost();
  found?.connection.destroy();
  return found?.file ?? null;
}

/** The same, with the connection that was made. */
export async function reachHost(): Promise<{ file: string; connection: Socket } | null> {
  for (const file of hostSockets()) {
    const owner = statSync(file, { throwIfNoEntry: false })?.uid;
    if (owner === undefined) continue;
    // Requests carry the caller's environment, with all its secrets.
    if (owner !== process.geteuid?.()) throw new Error(`${file} belongs to another user`);
    const connection = await tryConnect(file);
    if (connection) return { file, connection };
  }
  return null;
}
