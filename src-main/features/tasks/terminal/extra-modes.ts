import type { IFunctionIdentifier, Terminal } from '@xterm/headless';
import { MOUSE_ENCODINGS } from './reset.ts';

const CURSOR = 25;
/** The resource number of xterm's modifyOtherKeys. */
const OTHER_KEYS = 4;
/** How the kitty protocol's "set" treats its flags. Any other value replaces the current ones. */
const ADD_FLAGS = 2;
const REMOVE_FLAGS = 3;
/** A program that pushes and never pops must not grow the stack without end. */
const MAX_KEYBOARD_STACK = 16;

/** The modes that xterm's serializer leaves out of a repaint. */
export class ExtraModes {
  readonly #terminal: Terminal;
  /** The latest sequence for each mode. */
  readonly #sequences = new Map<string, string>();
  #keyboard: Record<'normal' | 'alternate', number[]> = { normal: [], alternate: [] };

  constructor(terminal: Terminal, answer: (text: string) => void) {
    this.#terminal = terminal;
    const on = (id: IFunctionIdentifier, handle: (params: number[]) => void): void => {
      terminal.parser.registerCsiHandler(id, (params) => {
        handle(params.flat());
        return false; // So that xterm handles it too.
      });
    };
    const stack = (): number[] => this.#keyboard[terminal.buffer.active.type];

    for (const final of ['h', 'l']) {
      on({ prefix: '?', final }, (modes) => {
        for (const mode of modes) {
          const isExtra = mode === CURSOR || Object.values(MOUSE_ENCODINGS).includes(mode);
          if (isExtra) this.#keep(`${mode}`, `?${mode}${final}`);
        }
      });
    }
    on({ intermediates: ' ', final: 'q' }, ([style = 0]) => this.#keep('cursor style', `${style} q`));
    on({ prefix: '>', final: 'm' }, ([resource, level = 0]) => {
      if (resource === OTHER_KEYS) this.#keep('other keys', `>${OTHER_KEYS};${level}m`);
    });
    on({ final: 'r' }, (margins) => this.#keep('region', `${margins.join(';')}r`));
    // A soft reset.
    on({ intermediates: '!', final: 'p' }, () => {
      this.#sequences.delete(`${CURSOR}`);
      this.#sequences.delete('region');
    });
    terminal.onResize(() => this.#sequences.delete('region'));
    terminal.buffer.onBufferChange(() => this.#sequences.delete('region'));

    // The kitty keyboard protocol: push, pop, set and query.
    on({ prefix: '>', final: 'u' }, ([flags = 0]) => {
      stack().push(flags);
      if (stack().length > MAX_KEYBOARD_STACK) stack().shift();
    });
    on({ prefix: '<', final: 'u' }, ([count]) => stack().splice(-(count || 1)));
    on({ prefix: '=', final: 'u' }, ([flags = 0, how]) => {
      const current = stack().pop() ?? 0;
      if (how === ADD_FLAGS) stack().push(current | flags);
      else if (how === REMOVE_FLAGS) stack().push(current & ~flags);
      else stack().push(flags);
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
    const keyboard = type === 'alternate' ? this.keyboardOf(type) : '';
    return [...this.#sequences.values(), cursor, keyboard].join('');
  }

  #keep(mode: string, sequence: string): void {
    this.#sequences.set(mode, `\x1b[${sequence}`);
  }
}
