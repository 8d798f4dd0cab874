import { SerializeAddon } from '@xterm/addon-serialize';
import type { Terminal } from '@xterm/headless';
import type { Size, Still } from '../../../contract/tasks/terminal.ts';
import { ifPossible, logFailure } from '../../../system/log.ts';
import { onAlert, type Alert } from './alerts.ts';
import { ChangeDetector } from './change-detector.ts';
import { coreOf, createEmulator, resizeEmulator, visibleRows } from './emulator.ts';
import { ExtraModes } from './extra-modes.ts';
import { limitWork } from './limits.ts';
import { SequenceSplitter, withinLimits, withoutQueries } from './output-filter.ts';
import { speedUpPlainText } from './plain-text.ts';
import { RESET_MODES } from './reset.ts';
import { TextTail } from './text-tail.ts';
import { Transcript } from './transcript.ts';

const ENTER_ALTERNATE = '\x1b[?1049h';
const READ_SCREEN = 'read an agent’s screen';

/** What a screen shows at one moment. */
export interface View {
  rows: string[];
  /** How many rows of history lie above. */
  firstRow: number;
  /** The program has asked for bracketed pastes. */
  takesPastes: boolean;
}

/**
 * The program's terminal, whether or not anyone is looking: it keeps the screen, and answers queries.
 * A fault of the emulator is logged, and never thrown.
 */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #splitter = new SequenceSplitter();
  readonly #modes: ExtraModes;
  readonly #changeDetector: ChangeDetector;
  readonly #transcript: Transcript;
  readonly #answer: (text: string) => void;
  /** The answers to the queries in the output that is being parsed. */
  #answers = '';
  #alert: Alert | null = null;

  constructor(size: Size, answer: (text: string) => void) {
    this.#terminal = createEmulator(size);
    this.#terminal.loadAddon(this.#serializer);
    limitWork(this.#terminal);
    speedUpPlainText(this.#terminal);
    this.#answer = answer;
    const gather = (text: string): void => {
      this.#answers += text;
    };
    this.#terminal.onData(gather);
    this.#modes = new ExtraModes(this.#terminal, gather);
    this.#changeDetector = new ChangeDetector(this.#terminal);
    this.#transcript = new Transcript(this.#terminal, this.#serializer);
    onAlert(this.#terminal, (alert) => {
      // A bell is the vaguest alert, so it replaces no other from the same output.
      if (alert !== 'bell' || this.#alert === null) this.#alert = alert;
    });
  }

  get size(): Size {
    return { rows: this.#terminal.rows, cols: this.#terminal.cols };
  }

  /** Takes the program's output, and passes `forward` the part that a client should see. Returns its alert. */
  feed(output: string, forward?: (text: string) => void): Alert | null {
    const whole = this.#splitter.push(output);
    if (forward) {
      const shown = withinLimits(withoutQueries(whole), this.#terminal);
      ifPossible('pass output to a client', () => forward(shown));
    }
    this.#parse(whole);

    const answers = this.#answers;
    const alert = this.#alert;
    this.#answers = '';
    this.#alert = null;
    if (answers !== '') this.#answer(answers);
    return alert;
  }

  view(): View {
    const { buffer, modes } = this.#terminal;
    const rows = ifPossible(READ_SCREEN, () => visibleRows(this.#terminal)) ?? [];
    return { rows, firstRow: buffer.active.baseY, takesPastes: modes.bracketedPasteMode };
  }

  /** Its reader disposes of it. */
  tail(): TextTail {
    return new TextTail(this.#terminal);
  }

  /** Whether it has shown anything new since the last call. Blinking is not new. */
  hasChanged(): boolean {
    return ifPossible(READ_SCREEN, () => this.#changeDetector.check()) ?? true;
  }

  /** Once a person types again, the last screen of a full-screen program that has exited leaves the transcript. */
  noteTyping(): void {
    this.#transcript.forgetLeftScreen();
  }

  resize(size: Size): void {
    ifPossible('resize an agent’s screen', () => resizeEmulator(this.#terminal, size));
  }

  /** Brings any terminal of this size to the same state. Made from the screen, it holds no old queries. */
  repaint({ history }: { history: boolean }): string {
    const scrollback = history ? undefined : 0;
    const contents = ifPossible(READ_SCREEN, () => this.#serializer.serialize({ scrollback })) ?? '';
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

  capture(): Still {
    const contents = ifPossible(READ_SCREEN, () => this.#transcript.read()) ?? { text: '', ansi: '' };
    return { ...this.size, ...contents };
  }

  dispose(): void {
    ifPossible('dispose of an agent’s screen', () => this.#terminal.dispose());
  }

  /** At once, so that a repaint can be taken at any moment and a flood cannot pile up. */
  #parse(text: string): void {
    const handler = coreOf(this.#terminal)._inputHandler;
    try {
      handler.parse(text);
    } catch (error) {
      logFailure('some of an agent’s output is missing from its screen', error);
      // It would take the next output for the rest of the sequence that failed.
      handler._parser.reset();
    }
  }
}
