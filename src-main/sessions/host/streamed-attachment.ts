import type { WebSocket } from 'ws';
import {
  attachParams,
  sizeSchema,
  type AttachParams,
  type Parting,
} from '../../contract/sessions/sessions.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import type { Attachment, Session } from '../terminal/session.ts';
import { parseParams } from './params.ts';

const MAX_BACKLOG = 4 * 2 ** 20;
const STALL_MS = 10_000;
const ECHO_LENGTH = 64;
const BATCH_LENGTH = 128 * 1024;
const BATCH_MS = 3;

/** Text frames from the host. Binary frames are the terminal's bytes, in both directions. */
export type HostMessage =
  | { attached: true }
  | { error: { code: number; message: string } }
  | { parting: Parting };

/** The client's first frame is the params of `pty.attach`, and each later text frame a new size. */
export function serveStream(socket: WebSocket, findSession: (params: AttachParams) => Session): void {
  let attachment: StreamedAttachment | undefined;
  socket.on('error', () => socket.terminate());
  socket.on('close', () => attachment?.leave());
  socket.on('message', (data: Buffer, isBinary) => {
    try {
      if (attachment) return attachment.receive(data, isBinary);
      const params = parseParams(attachParams, JSON.parse(data.toString()));
      const session = findSession(params);
      const candidate = new StreamedAttachment(socket, session);
      session.attach(candidate, params, params.force ?? false);
      attachment = candidate;
      tell(socket, { attached: true });
      attachment.send(session.screen.repaint({ history: true }));
    } catch (error) {
      const { code } = error as { code?: unknown };
      tell(socket, {
        error: { code: typeof code === 'number' ? code : -32000, message: errorMessage(error) },
      });
      socket.close();
    }
  });
}

class StreamedAttachment implements Attachment {
  readonly #socket: WebSocket;
  readonly #session: Session;
  #isOver = false;
  #batch = '';
  #batchTimer?: NodeJS.Timeout;
  /** Set while output is being dropped. It fires if the client then reads nothing more. */
  #stall: NodeJS.Timeout | null = null;

  constructor(socket: WebSocket, session: Session) {
    this.#socket = socket;
    this.#session = session;
  }

  receive(data: Buffer, isBinary: boolean): void {
    if (this.#isOver) return;
    if (!isBinary) this.#session.resize(parseParams(sizeSchema, JSON.parse(data.toString())));
    else if (!this.#session.write(data)) this.end({ reason: 'flooded' });
  }

  send(text: string): void {
    if (this.#stall) return;
    this.#batch += text;
    // An echo goes at once. A flood arrives in small reads, and is far cheaper to pass on in large ones.
    if (this.#batch.length < ECHO_LENGTH || this.#batch.length >= BATCH_LENGTH) this.#flush();
    else this.#batchTimer ??= setTimeout(() => this.#flush(), BATCH_MS);
  }

  end(parting: Parting): void {
    this.#flush();
    if (this.#stall && parting.reason === 'exited')
      this.#socket.send(Buffer.from(this.#session.screen.repaint({ history: false })));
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
    [this.#batch, this.#batchTimer] = ['', undefined];
    if (text === '' || this.#isOver) return;
    if (this.#socket.bufferedAmount <= MAX_BACKLOG) this.#socket.send(Buffer.from(text), this.#onWritten);
    else this.#stall = setTimeout(() => this.end({ reason: 'stalled' }), STALL_MS);
  }

  /** A client that has caught up gets the screen as it is now, in place of all that it missed. */
  readonly #onWritten = (): void => {
    if (!this.#stall || this.#isOver) return;
    if (this.#socket.bufferedAmount > 0) return void this.#stall.refresh();
    clearTimeout(this.#stall);
    this.#stall = null;
    this.send(this.#session.screen.repaint({ history: false }));
  };
}

function tell(socket: WebSocket, message: HostMessage): void {
  socket.send(JSON.stringify(message));
}
