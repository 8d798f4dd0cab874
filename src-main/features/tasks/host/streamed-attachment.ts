import { JSONRPCErrorException } from 'json-rpc-2.0';
import type { WebSocket } from 'ws';
import { attachParams, type AttachParams } from '../../../contract/tasks/requests.ts';
import { viewportSchema, type Parting, type Size } from '../../../contract/tasks/terminal.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { KIB, MIB } from '../../../contract/units.ts';
import { logFailure } from '../../../system/log.ts';
import { SERVER_ERROR } from '../../../system/rpc-server.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Watcher } from '../terminal/clients.ts';
import type { Session } from '../terminal/session.ts';
import { MAX_BACKLOG_MIB, tell } from './frames.ts';
import { parseParams } from './params.ts';
import { terminalToAttach, type Attachable, type Registry } from './registry.ts';
import { TextFollower } from './text-follower.ts';

/** A client that is behind and reads nothing for this long is taken to be frozen. */
const STALL_MS = 10_000;
/** Output shorter than this is taken for the echo of a key. */
const ECHO_LENGTH = 64;
/** A small part of the backlog, so that one batch cannot overshoot it by much. */
const BATCH_KIB = 128;
/** Well under one frame of a display, so that the wait is not seen. */
const BATCH_MS = 3;

/** The client's first frame is the params of `pty.attach`, and each later text frame a new viewport. */
export function serveStream(socket: WebSocket, registry: Registry): void {
  const refuse = (error: unknown): void => {
    const { code, data } =
      error instanceof JSONRPCErrorException ? error : { code: SERVER_ERROR, data: undefined };
    tell(socket, { error: { code, message: errorMessage(error), data } });
    socket.close();
  };
  const open = async (firstFrame: Buffer): Promise<void> => {
    const params = parseParams(attachParams, JSON.parse(firstFrame.toString()));
    const terminal = await terminalToAttach(registry, params);
    // A client that left meanwhile would never be removed.
    if (socket.readyState !== socket.OPEN) return;
    const attachment = params.watch ? watch(socket, terminal, params) : attach(socket, terminal, params);
    socket.on('close', () => attachment.leave());
    socket.on('message', (data: Buffer, isBinary) => {
      try {
        attachment.receive(data, isBinary);
      } catch (error) {
        refuse(error);
      }
    });
  };
  socket.on('error', (error) => {
    logFailure('could not keep a client attached', error);
    socket.terminate();
  });
  socket.once('message', (data: Buffer) => void open(data).catch(refuse));
}

function watch(
  socket: WebSocket,
  { session }: Attachable,
  params: AttachParams,
): StreamedAttachment | TextFollower {
  if (params.as_text) return new TextFollower(socket, session, params);
  const watcher = new StreamedAttachment(socket, session, params);
  session.watch(watcher);
  tell(socket, { attached: true });
  tell(socket, { size: session.screen.size });
  watcher.send(session.screen.repaint({ history: true }));
  return watcher;
}

function attach(socket: WebSocket, { session, ssh }: Attachable, params: AttachParams): StreamedAttachment {
  if (session.typist && !params.force) throw refusal('alreadyAttached', { client: session.typist.client });
  const attachment = new StreamedAttachment(socket, session, params);
  session.attach(attachment, params);
  ssh?.follow(params.ssh_auth_sock);
  tell(socket, { attached: true });
  attachment.send(session.screen.repaint({ history: true }));
  return attachment;
}

class StreamedAttachment implements Watcher {
  readonly client: string;
  readonly inside?: string | null;
  isLooking?: boolean;
  readonly #socket: WebSocket;
  readonly #session: Session;
  readonly #onlyWatches: boolean;
  #isOver = false;
  #batch = '';
  #batchTimer?: NodeJS.Timeout;
  /** Set while output is being dropped. It fires if the client then reads nothing more. */
  #stall: NodeJS.Timeout | null = null;

  constructor(socket: WebSocket, session: Session, { client, inside, watch: onlyWatches }: AttachParams) {
    this.#onlyWatches = onlyWatches ?? false;
    this.client = client ?? 'another program';
    this.inside = inside;
    this.#socket = socket;
    this.#session = session;
  }

  receive(data: Buffer, isBinary: boolean): void {
    if (this.#isOver) return;
    if (isBinary) {
      if (this.#onlyWatches) return;
      const wasTaken = this.#session.write(data);
      if (!wasTaken) this.end({ reason: 'flooded' });
    } else {
      const viewport = parseParams(viewportSchema, JSON.parse(data.toString()));
      this.isLooking = viewport.looking;
      if (!this.#onlyWatches) this.#session.resize(viewport);
    }
  }

  send(text: string): void {
    if (this.#stall) return;
    this.#batch += text;
    // An echo goes at once. A flood arrives in small reads, and is far cheaper to pass on in large ones.
    if (this.#batch.length < ECHO_LENGTH || this.#batch.length >= BATCH_KIB * KIB) this.#flush();
    else this.#batchTimer ??= setTimeout(() => this.#flush(), BATCH_MS);
  }

  resized(size: Size): void {
    // What was drawn for the old size goes first. One that is behind gets the size when it has caught up.
    this.#flush();
    if (!this.#stall) this.#repaint(size);
  }

  end(parting: Parting): void {
    this.#flush();
    if (this.#stall && parting.reason === 'exited') {
      this.#socket.send(Buffer.from(this.#session.screen.repaint({ history: false })));
    }
    this.leave();
    tell(this.#socket, { parting });
    this.#socket.close();
  }

  isStale(): boolean {
    return this.#stall !== null;
  }

  leave(): void {
    this.#isOver = true;
    clearTimeout(this.#stall ?? undefined);
    this.#session.detach(this);
  }

  #flush(): void {
    const text = this.#batch;
    clearTimeout(this.#batchTimer);
    this.#batchTimer = undefined;
    this.#batch = '';
    if (text === '' || this.#isOver) return;
    if (this.#socket.bufferedAmount <= MAX_BACKLOG_MIB * MIB) {
      this.#socket.send(Buffer.from(text), this.#onWritten);
    } else {
      this.#stall = setTimeout(() => this.end({ reason: 'stalled' }), STALL_MS);
    }
  }

  /** A client that has caught up gets the screen as it is now, in place of all that it missed. */
  readonly #onWritten = (): void => {
    if (!this.#stall || this.#isOver) return;
    if (this.#socket.bufferedAmount > 0) {
      this.#stall.refresh();
      return;
    }
    clearTimeout(this.#stall);
    this.#stall = null;
    this.#repaint(this.#session.screen.size);
  };

  #repaint(size: Size): void {
    if (this.#onlyWatches) tell(this.#socket, { size });
    this.send(this.#session.screen.repaint({ history: false }));
  }
}
