import type { IBuffer, IMarker, Terminal } from '@xterm/headless';

/** A spinner or a clock of seconds has moved on by then, and so is never given out. */
const STEADY_MS = 1200;

interface Line {
  text: string;
  /** The rows of the buffer at which it begins and ends. */
  first: number;
  last: number;
}

interface Sighting {
  since: number;
  isGiven: boolean;
}

/** A terminal's lines as text, each of them once: when it has scrolled off the screen, or has stayed as it is. */
export class TextTail {
  readonly #terminal: Terminal;
  /** The main screen's first row that could still change at the last read. */
  #top?: IMarker;
  /** By their text, the lines that were on the screen at the last read. */
  #sightings = new Map<string, Sighting[]>();
  /** The last line that was given out, while the cursor was on it and it might grow. */
  #open: string | null = null;
  /** Some lines are being held back until they prove steady. */
  isHolding = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  get rowsScrolledOff(): number {
    return this.#terminal.buffer.normal.baseY - Math.max(0, this.#top?.line ?? 0);
  }

  /** What is new since the last read. `all` holds nothing back, and `last` also ends the last line. */
  read(reach: 'steady' | 'all' | 'last'): string {
    const now = performance.now();
    const earlier = this.#sightings;
    this.#sightings = new Map();
    this.isHolding = false;
    const { normal, active } = this.#terminal.buffer;
    const buffers = active.type === 'alternate' ? [normal, active] : [normal];
    let text = '';
    for (const buffer of buffers) {
      const lines = linesOf(buffer, buffer === normal ? Math.max(0, this.#top?.line ?? 0) : 0);
      for (const line of lines) {
        const sighting = earlier.get(line.text)?.shift() ?? { since: now, isGiven: false };
        const hasScrolledOff = line.last < buffer.baseY;
        const isDue = reach !== 'steady' || hasScrolledOff || now - sighting.since >= STEADY_MS;
        if (isDue && !sighting.isGiven) text += this.#give(line, buffer);
        sighting.isGiven ||= isDue;
        this.isHolding ||= !sighting.isGiven;
        if (hasScrolledOff) continue;
        const alike = this.#sightings.get(line.text) ?? [];
        this.#sightings.set(line.text, [...alike, sighting]);
      }
    }
    this.#markTop();
    return reach === 'last' && this.#open !== null ? `${text}\n` : text;
  }

  dispose(): void {
    this.#top?.dispose();
  }

  #give({ text, first, last }: Line, { baseY, cursorY }: IBuffer): string {
    const open = this.#open;
    const hasCursor = baseY + cursorY >= first && baseY + cursorY <= last;
    this.#open = hasCursor && text !== '' ? text : null;
    const ending = this.#open === null ? '\n' : '';
    if (open === null) return `${text}${ending}`;
    const hasGrown = text.startsWith(open) && text !== open;
    return hasGrown ? `${text.slice(open.length)}${ending}` : `\n${text}${ending}`;
  }

  /** A marker follows its row as the history is trimmed, and can be set only on the screen in use. */
  #markTop(): void {
    const { normal, active } = this.#terminal.buffer;
    if (active.type === 'alternate') {
      this.#keepHistoryInSight(normal);
      return;
    }
    let top = normal.baseY;
    while (top > 0 && normal.getLine(top)?.isWrapped) top--;
    this.#top?.dispose();
    this.#top = this.#terminal.registerMarker(top - normal.baseY - normal.cursorY);
  }

  /** What scrolled off before a full-screen program began is read again each time, so it has to count as given. */
  #keepHistoryInSight(normal: IBuffer): void {
    for (const { text, last } of linesOf(normal, Math.max(0, this.#top?.line ?? 0))) {
      if (last >= normal.baseY) return;
      const others = this.#sightings.get(text) ?? [];
      others.unshift({ since: 0, isGiven: true });
      this.#sightings.set(text, others);
    }
  }
}

/** With wrapped rows joined, and without the blank ones at the end of the screen. */
function linesOf(buffer: IBuffer, start: number): Line[] {
  const lines: Line[] = [];
  for (let row = start; row < buffer.length; row++) {
    const line = buffer.getLine(row);
    const piece = line?.translateToString(true) ?? '';
    const continued = line?.isWrapped ? lines.at(-1) : undefined;
    if (continued) Object.assign(continued, { text: continued.text + piece, last: row });
    else lines.push({ text: piece, first: row, last: row });
  }
  for (const line of lines) line.text = line.text.trimEnd();
  const end = lines.findLastIndex(({ text, last }) => text !== '' || last < buffer.baseY);
  return lines.slice(0, end + 1);
}
