import { readSync } from 'node:fs';
import { KIB } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import type { UnixPty } from './spawn.ts';

/** More than a kernel keeps for one PTY, and an end to it when a process that was left behind writes on. */
const MAX_LAST_OUTPUT_KIB = 128;
/** These only say that there is no more: for now, or because the terminal has no user left. */
const NO_MORE = ['EAGAIN', 'EIO'];

/**
 * Reads what a master still holds before it is closed. libuv takes a hangup after a short read for the end,
 * though a PTY gives only 4 kB at a time, and node-pty closes 200 ms after an exit however much is unread.
 */
export function keepLastOutput({ fd, _socket: socket }: UnixPty): void {
  const push = socket.push.bind(socket);
  const destroy = socket.destroy.bind(socket);
  let isDrained = false;
  const drain = (): void => {
    if (isDrained) return;
    isDrained = true;
    const rest = readRest(fd);
    // Through the stream, whose decoder may hold half of a character.
    if (rest.length > 0) push(rest);
  };

  socket.push = (chunk: unknown, encoding) => {
    if (chunk === null) drain();
    return push(chunk, encoding);
  };
  socket.destroy = (error) => {
    drain();
    return destroy(error);
  };
  // With no second listener, node-pty throws what it does not expect.
  socket.on('error', logUnlessEnd);
}

function readRest(fd: number): Buffer {
  const rest = Buffer.allocUnsafe(MAX_LAST_OUTPUT_KIB * KIB);
  let length = 0;
  try {
    while (length < rest.length) {
      const count = readSync(fd, rest, length, rest.length - length, null);
      if (count === 0) break;
      length += count;
    }
  } catch (error) {
    logUnlessEnd(error);
  }
  return rest.subarray(0, length);
}

function logUnlessEnd(error: unknown): void {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (!NO_MORE.includes(code)) logFailure('could not read an agent’s output', error);
}
