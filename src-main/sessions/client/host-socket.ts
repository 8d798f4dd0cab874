import { statSync } from 'node:fs';
import { tryConnect } from '../../system/socket-claim.ts';
import { hostSockets } from '../layout.ts';

/** The socket on which a host listens, or null when none does. It never starts one. */
export async function findHost(): Promise<string | null> {
  for (const socket of hostSockets()) {
    // Requests carry the caller's environment, with all its secrets.
    const owner = statSync(socket, { throwIfNoEntry: false })?.uid;
    if (owner !== undefined && owner !== process.geteuid?.()) {
      throw new Error(`${socket} belongs to another user`);
    }
    const connection = await tryConnect(socket);
    connection?.destroy();
    if (connection) return socket;
  }
  return null;
}
