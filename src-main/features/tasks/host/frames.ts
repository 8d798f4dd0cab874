import type { WebSocket } from 'ws';
import type { HostMessage } from '../protocol.ts';

/** Bounds the memory that a slow client costs. Past it, output is dropped. */
export const MAX_BACKLOG_MIB = 4;

export function tell(socket: WebSocket, message: HostMessage): void {
  socket.send(JSON.stringify(message));
}
