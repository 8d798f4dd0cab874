import { connect } from 'node:net';
import { JSONRPCErrorException } from 'json-rpc-2.0';
import { WebSocket } from 'ws';
import type { AttachParams } from '../../../contract/tasks/requests.ts';
import type { Parting, Size, Viewport } from '../../../contract/tasks/terminal.ts';
import { ifPossible } from '../../../system/log.ts';
import { hostMessageSchema, type HostMessage } from '../protocol.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostSockets } from '../socket-paths.ts';
import { connectHost } from './connection.ts';
import { findHost } from './host-socket.ts';

/** A frozen host must not keep the user from detaching. */
const CLOSE_LIMIT_MS = 2000;

export interface Stream {
  write(bytes: Uint8Array): void;
  resize(viewport: Viewport): void;
  setPaused(paused: boolean): void;
  /** Resolves once the host has had all the input, or has proved unable to take it. */
  close(): Promise<void>;
  /** Resolves when the host ends the attachment. */
  ended: Promise<Parting>;
}

export interface StreamListener {
  onAttached?(): void;
  /** Only for a watcher: the session's size, at first and before each repaint at another. */
  onSize?(size: Size): void;
  onOutput(bytes: Buffer): void;
}

/** Without a host, it fails as any connection to a dead socket does. */
export async function openStream(params: AttachParams, listener: StreamListener): Promise<Stream> {
  // An older host would ignore either, and hand over the agent's keyboard.
  if ((params.watch || params.shell) && (await connectHost())?.isOlder) throw refusal('olderHost');
  const file = (await findHost()) ?? hostSockets()[0];
  const socket = new WebSocket('ws://localhost/attach', {
    createConnection: () => connect(file),
    perMessageDeflate: false,
    // Masking guards against web proxies, and there are none on a Unix socket.
    generateMask: () => {},
  });
  let parting: Parting = { reason: 'host_lost' };
  const ended = new Promise<Parting>((resolve) => socket.once('close', () => resolve(parting)));
  const stream: Stream = {
    write: (bytes) => socket.send(bytes),
    resize: (viewport) => socket.send(JSON.stringify(viewport)),
    setPaused(paused) {
      if (paused) socket.pause();
      else socket.resume();
    },
    async close() {
      const timer = setTimeout(() => socket.terminate(), CLOSE_LIMIT_MS);
      socket.resume();
      socket.close();
      await ended;
      clearTimeout(timer);
    },
    ended,
  };

  return new Promise((resolve, reject) => {
    // Once attached, an error closes the socket, and `ended` reports the host as lost.
    socket.on('error', reject);
    socket.once('close', () =>
      reject(new Error('Honk’s background process for tasks closed the connection')),
    );
    socket.once('open', () => socket.send(JSON.stringify(params)));
    socket.on('message', (data: Buffer, isBinary) => {
      if (isBinary) {
        if (socket.readyState === WebSocket.OPEN) listener.onOutput(data);
        return;
      }
      const message = readMessage(data);
      if (!message) {
        socket.terminate();
      } else if ('parting' in message) {
        parting = message.parting;
      } else if ('size' in message) {
        listener.onSize?.(message.size);
      } else if ('error' in message) {
        reject(new JSONRPCErrorException(message.error.message, message.error.code, message.error.data));
      } else {
        listener.onAttached?.();
        resolve(stream);
      }
    });
  });
}

function readMessage(frame: Buffer): HostMessage | undefined {
  return ifPossible('understand the session host', () =>
    hostMessageSchema.parse(JSON.parse(frame.toString())),
  );
}
