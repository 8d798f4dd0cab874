import type { SerializeAddon } from '@xterm/addon-serialize';
import type { IBuffer, IMarker, Terminal } from '@xterm/headless';
import type { Still } from '../../../contract/tasks/terminal.ts';

/** The private modes that switch screens: the original, one that clears, and one that also saves the cursor. */
const ALTERNATE_SCREEN = { plain: 47, clearing: 1047, saving: 1049 };

type Passage = Pick<Still, 'text' | 'ansi'>;

/** The published `serialize` takes a range only of the main screen. */
interface RangeSerializer {
  _serializeBufferByRange(
    terminal: Terminal,
    buffer: IBuffer,
    rows: { start: number; end: number },
    leavesCursor: boolean,
  ): string;
}

/** A terminal's history and screens as one text. A full-screen program's screen is in it, also just after it has left. */
export class Transcript {
  readonly #terminal: Terminal;
  readonly #serializer: RangeSerializer;
  /** What the alternate screen last showed, and the line of the main screen at which it was left. */
  #left: { passage: Passage; place?: IMarker } | null = null;

  constructor(terminal: Terminal, serializer: SerializeAddon) {
    this.#terminal = terminal;
    this.#serializer = serializer as unknown as RangeSerializer;
    const modes: unknown[] = Object.values(ALTERNATE_SCREEN);
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'l' }, (params) => {
      if (params.some((mode) => modes.includes(mode))) this.#keepAlternate();
      return false; // xterm now erases it.
    });
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.forgetLeftScreen();
      return false;
    });
  }

  forgetLeftScreen(): void {
    this.#left?.place?.dispose();
    this.#left = null;
  }

  read(): Passage {
    const passages = this.#passages().filter(({ text }) => text !== '');
    return {
      text: passages.map(({ text }) => text).join('\n'),
      ansi: passages.map(({ ansi }) => `${ansi}\x1b[0m`).join('\r\n'),
    };
  }

  #passages(): Passage[] {
    const { active, normal } = this.#terminal.buffer;
    if (active.type === 'alternate') return [this.#passage(normal), this.#passage(active)];
    if (!this.#left?.place || this.#left.place.isDisposed) return [this.#passage(normal)];
    const { passage, place } = this.#left;
    return [this.#passage(normal, 0, place.line), passage, this.#passage(normal, place.line)];
  }

  #keepAlternate(): void {
    const { active, normal } = this.#terminal.buffer;
    if (active.type !== 'alternate') return;
    const passage = this.#passage(active);
    if (passage.text === '') return;
    this.forgetLeftScreen();
    // A marker can be set only on the screen in use. The main one's cursor stays put until the switch.
    const row = normal.baseY + normal.cursorY;
    const switched = this.#terminal.buffer.onBufferChange(() => {
      switched.dispose();
      const place = this.#terminal.registerMarker(row - normal.baseY - normal.cursorY);
      this.#left = { passage, place };
    });
  }

  /** Without the blank rows at its end. */
  #passage(buffer: IBuffer, start = 0, end = buffer.length): Passage {
    const pieces: string[] = [];
    let lastFilled = -1;
    for (let row = start; row < end; row++) {
      const line = buffer.getLine(row);
      const piece = line?.translateToString(true) ?? '';
      if (row > start && !line?.isWrapped) pieces.push('\n');
      pieces.push(piece);
      if (piece.trim() !== '') lastFilled = row;
    }
    if (lastFilled < 0) return { text: '', ansi: '' };

    const lines = pieces.join('').trimEnd().split('\n');
    const text = lines.map((line) => line.trimEnd()).join('\n');
    const rows = { start, end: lastFilled };
    return { text, ansi: this.#serializer._serializeBufferByRange(this.#terminal, buffer, rows, true) };
  }
}
