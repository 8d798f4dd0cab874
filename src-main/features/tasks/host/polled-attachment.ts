import { EventEmitter, once } from 'node:events';
import { MIB } from '../../../contract/units.ts';
import type { Attachment } from '../terminal/clients.ts';
import type { Session } from '../terminal/session.ts';

/** About the size of a repaint with full history, which takes the place of a longer backlog. */
const MAX_BACKLOG = MIB;
/** A live client reads again at once, so a silence this long is taken for its death. */
const STALE_MS = 10_000;
/** In UTF-8, each byte of a character but its first is 10xxxxxx. */
const CONTINUATION = { mask: 0b1100_0000, bits: 0b1000_0000 };

/** The attachment of a client that calls `pty.read`. Its death shows only as silence. */
export class PolledAttachment implements Attachment {
  readonly client = 'a program that uses pty.attach';
  readonly inside?: string | null;
  readonly session: Session;
  ended: 'exited' | 'evicted' | null = null;
  readonly #events = new EventEmitter();
  #chunks: Buffer[] = [];
  #backlog = 0;
  #needsRepaint = false;
  #readers = 0;
  #heardAt = performance.now();

  constructor(session: Session, inside?: string | null) {
    this.inside = inside;
    this.session = session;
  }

  paint(history: boolean): void {
    this.#chunks = [Buffer.from(this.session.screen.repaint({ history }))];
    this.#backlog = 0;
    this.#needsRepaint = false;
  }

  send(text: string): void {
    this.#backlog += text.length;
    if (this.#backlog > MAX_BACKLOG) this.#needsRepaint = true;
    if (this.#needsRepaint) this.#chunks = [];
    else this.#chunks.push(Buffer.from(text));
    this.#events.emit('readable');
  }

  end({ reason }: { reason: string }): void {
    if (this.#needsRepaint && reason === 'exited') this.paint(true);
    this.ended = reason === 'exited' ? 'exited' : 'evicted';
    this.#events.emit('readable');
  }

  touch(): void {
    this.#heardAt = performance.now();
  }

  isStale(): boolean {
    return this.#readers === 0 && performance.now() - this.#heardAt > STALE_MS;
  }

  async read(maxBytes: number, waitMs: number, hangup: AbortSignal): Promise<{ data: string; eof: boolean }> {
    if (this.#chunks.length === 0 && !this.#needsRepaint && !this.ended && waitMs > 0) {
      const timer = setTimeout(() => this.#events.emit('readable'), waitMs);
      this.#readers++;
      try {
        await once(this.#events, 'readable', { signal: hangup });
      } finally {
        clearTimeout(timer);
        this.#readers--;
        this.touch();
      }
    }
    if (this.#needsRepaint && !this.ended) this.paint(true);

    const all = Buffer.concat(this.#chunks);
    const cut = characterBoundary(all, maxBytes);
    this.#chunks = cut < all.length ? [all.subarray(cut)] : [];
    this.#backlog = Math.min(this.#backlog, all.length - cut);
    return { data: all.toString('utf8', 0, cut), eof: this.ended !== null && this.#chunks.length === 0 };
  }
}

/** The last one within the limit, or the first one past it when not even one character fits. */
function characterBoundary(bytes: Buffer, limit: number): number {
  const isInside = (index: number): boolean =>
    ((bytes[index] ?? 0) & CONTINUATION.mask) === CONTINUATION.bits;
  let cut = Math.min(limit, bytes.length);
  while (cut > 0 && isInside(cut)) cut--;
  if (cut > 0 || bytes.length === 0) return cut;
  do cut++;
  while (isInside(cut));
  return cut;
}
