import type { WebSocket } from 'ws';
import type { AttachParams } from '../../../contract/tasks/requests.ts';
import type { Parting } from '../../../contract/tasks/terminal.ts';
import { MIB } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import type { Watcher } from '../terminal/clients.ts';
import type { Session } from '../terminal/session.ts';
import type { TextTail } from '../terminal/text-tail.ts';
import { MAX_BACKLOG_MIB, tell } from './frames.ts';

/** Often enough to feel live, and a screen is cheap to read at this pace. */
const READ_EVERY_MS = 250;
/** Well under the shortest history, so that a flood's lines are read before they are trimmed from it. */
const MAX_UNREAD_ROWS = 200;
const GAP = '\n[honk: some output is left out here, since it was not read in time]\n';

/** A watcher that gets the terminal's lines as plain text, and none of its drawing. */
export class TextFollower implements Watcher {
  readonly client = 'a reader of its log';
  readonly inside?: string | null;
  readonly #socket: WebSocket;
  readonly #session: Session;
  readonly #tail: TextTail;
  #nextRead?: NodeJS.Timeout;
  #hasGap = false;

  constructor(socket: WebSocket, session: Session, { inside }: AttachParams) {
    this.inside = inside;
    this.#socket = socket;
    this.#session = session;
    this.#tail = session.screen.tail();
    session.watch(this);
    tell(socket, { attached: true });
    this.#read('all');
  }

  /** It hears of output just before the screen does. */
  send(): void {
    if (this.#tail.rowsScrolledOff > MAX_UNREAD_ROWS) this.#read('steady');
    this.#readSoon();
  }

  resized(): void {
    this.#readSoon();
  }

  /** It can neither type nor resize. */
  receive(): void {}

  end(parting: Parting): void {
    this.#read('last');
    this.leave();
    tell(this.#socket, { parting });
    this.#socket.close();
  }

  isStale(): boolean {
    return this.#hasGap;
  }

  leave(): void {
    clearTimeout(this.#nextRead);
    this.#tail.dispose();
    this.#session.detach(this);
  }

  #readSoon(): void {
    this.#nextRead ??= setTimeout(() => {
      this.#nextRead = undefined;
      this.#read('steady');
    }, READ_EVERY_MS);
  }

  #read(reach: 'steady' | 'all' | 'last'): void {
    const text = ifPossible('read an agent’s lines', () => this.#tail.read(reach)) ?? '';
    if (this.#tail.isHolding) this.#readSoon();
    if (text === '') return;
    const isBehind = this.#socket.bufferedAmount > MAX_BACKLOG_MIB * MIB && reach !== 'last';
    if (!isBehind) this.#socket.send(Buffer.from(this.#hasGap ? `${GAP}${text}` : text));
    this.#hasGap = isBehind;
  }
}
