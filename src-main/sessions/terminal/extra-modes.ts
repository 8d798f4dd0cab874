import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

const CURSOR = 25;
const MOUSE_ENCODINGS = [1005, 1006, 1015, 1016];
const MAX_KEYBOARD_STACK = 16;

/** The modes that xterm's serializer leaves out of a repaint. */
export class ExtraModes {
  readonly #terminal: Terminal;
  /** The latest sequence for each mode. */
  readonly #sequences = new Map<string, string>();
  #keyboard: Record<'normal' | 'alternate', number[]> = { normal: [], alternate: [] };

  constructor(terminal: Terminal, answer: (text: string) => void) {
    this.#terminal = terminal;
    const on = (id: IFunctionIdentifier, handle: (params: number[]) => unknown): void =>
      void terminal.parser.registerCsiHandler(id, (params) => (handle(params.flat()), false));
    const stack = (): number[] => this.#keyboard[terminal.buffer.active.type];

    for (const final of ['h', 'l']) {
      on({ prefix: '?', final }, (modes) => {
        for (const mode of modes)
          if (mode === CURSOR || MOUSE_ENCODINGS.includes(mode)) this.#keep(`${mode}`, `?${mode}${final}`);
      });
    }
    on({ intermediates: ' ', final: 'q' }, ([style = 0]) => this.#keep('cursor style', `${style} q`));
    on(
      { prefix: '>', final: 'm' },
      ([resource, level = 0]) => resource === 4 && this.#keep('other keys', `>4;${level}m`),
    );
    on({ final: 'r' }, (margins) => this.#keep('region', `${margins.join(';')}r`));
    on({ intermediates: '!', final: 'p' }, () =>
      [`${CURSOR}`, 'region'].map((mode) => this.#sequences.delete(mode)),
    );
    terminal.onResize(() => this.#sequences.delete('region'));
    terminal.buffer.onBufferChange(() => this.#sequences.delete('region'));

    // The kitty keyboard protocol: push, pop, set and query.
    on(
      { prefix: '>', final: 'u' },
      ([flags = 0]) => stack().push(flags) > MAX_KEYBOARD_STACK && stack().shift(),
    );
    on({ prefix: '<', final: 'u' }, ([count]) => stack().splice(-(count || 1)));
    on({ prefix: '=', final: 'u' }, ([flags = 0, how]) => {
      const current = stack().pop() ?? 0;
      stack().push(how === 2 ? current | flags : how === 3 ? current & ~flags : flags);
    });
    on({ prefix: '?', final: 'u' }, () => answer(`\x1b[?${stack().at(-1) ?? 0}u`));

    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.#sequences.clear();
      this.#keyboard = { normal: [], alternate: [] };
      return false;
    });
  }

  keyboardOf(screen: 'normal' | 'alternate'): string {
    return this.#keyboard[screen].map((flags) => `\x1b[>${flags}u`).join('');
  }

  /** Goes after the screen's contents. */
  restore(): string {
    const { cursorX, cursorY, type } = this.#terminal.buffer.active;
    // Setting a scroll region sends the cursor home.
    const cursor = this.#sequences.has('region') ? `\x1b[${cursorY + 1};${cursorX + 1}H` : '';
    return [...this.#sequences.values(), cursor, type === 'alternate' ? this.keyboardOf(type) : ''].join('');
  }

  #keep(mode: string, sequence: string): void {
    this.#sequences.set(mode, `\x1b[${sequence}`);
  }
}
