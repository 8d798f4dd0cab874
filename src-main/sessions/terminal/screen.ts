import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm, { type Terminal } from '@xterm/headless';
import type { Size, Still } from '../../contract/sessions/terminal.ts';
import { MIB } from '../../contract/units.ts';
import { ExtraModes } from './extra-modes.ts';
import { SequenceSplitter, withBoundedCounts, withoutQueries } from './output-filter.ts';
import { RESET_MODES } from './reset.ts';

/** Counted in cells, so that a session keeps about 1 MiB of history however wide its terminal is. */
const HISTORY_CELLS = MIB;
/** Each line has a cost of its own, which would add up in a very narrow terminal. */
const MAX_HISTORY_LINES = 15_000;
const ENTER_ALTERNATE = '\x1b[?1049h';

/** The program's terminal, whether or not anyone is looking: it keeps the screen, and answers queries. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #splitter = new SequenceSplitter();
  readonly #modes: ExtraModes;

  constructor(size: Size, answer: (text: string) => void) {
    this.#terminal = new xterm.Terminal({
      ...size,
      scrollback: historyLines(size),
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.loadAddon(new Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    this.#terminal.onData(answer);
    this.#modes = new ExtraModes(this.#terminal, answer);
  }

  /** Takes the program's output, and passes `forward` the part that a client should see. */
  feed(output: string, forward?: (text: string) => void): void {
    const whole = withBoundedCounts(this.#splitter.push(output));
    forward?.(withoutQueries(whole));
    // The public write() queues. This keeps the screen level with the stream, so that a repaint can
    // be taken at any moment and a flood cannot pile up. It is why the version is pinned.
    (this.#terminal as unknown as { _core: { writeSync(text: string): void } })._core.writeSync(whole);
  }

  resize(size: Size): void {
    this.#terminal.options.scrollback = historyLines(size);
    this.#terminal.resize(size.cols, size.rows);
  }

  /** Brings any terminal of this size to the same state. Made from the screen, it holds no old queries. */
  repaint({ history }: { history: boolean }): string {
    const contents = this.#serializer.serialize({ scrollback: history ? undefined : 0 });
    // What the user had on screen scrolls away, and is not erased.
    const scrollAway = history ? '\r\n'.repeat(this.#terminal.rows) : '';
    return [
      RESET_MODES,
      `${scrollAway}\x1b[H\x1b[J`,
      this.#modes.keyboardOf('normal'),
      contents.replace(ENTER_ALTERNATE, `\x1b[0m${ENTER_ALTERNATE}`),
      this.#modes.restore(),
    ].join('');
  }

  still(): Still {
    const { rows, cols, buffer } = this.#terminal;
    const lines = Array.from({ length: buffer.active.length }, (_, row) =>
      buffer.active.getLine(row)?.translateToString(true),
    );
    const ansi = this.#serializer.serialize({ excludeModes: true });
    return { rows, cols, text: lines.join('\n').trimEnd(), ansi };
  }

  dispose(): void {
    this.#terminal.dispose();
  }
}

function historyLines({ cols }: Size): number {
  return Math.min(MAX_HISTORY_LINES, Math.floor(HISTORY_CELLS / cols));
}
