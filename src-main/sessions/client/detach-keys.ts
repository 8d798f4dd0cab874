const CTRL_Q = 0x11;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const CTRL = 4;
const LOCKS = 64 | 128;
const RELEASE = '3';
/** Shift, Ctrl and the other modifiers, when the kitty protocol reports them as keys. */
const MODIFIER_KEYS = { first: 57_441, last: 57_454 };

const ENCODED_KEY = /^\x1b\[[\d;:]{1,40}[u~]/;
const UNFINISHED_KEY = /^\x1b(\[[\d;:]{0,40})?$/;

/** Reads "ctrl-p,ctrl-q" as control codes. Other tokens are skipped, and none at all means Ctrl-Q. */
export function parseDetachKeys(setting = ''): number[] {
  const keys = setting.split(',').flatMap((token) => /^ctrl-([ -~])$/i.exec(token.trim())?.[1] ?? []);
  return keys.length > 0 ? keys.map((key) => key.charCodeAt(0) & 0x1f) : [CTRL_Q];
}

export function describeDetachKeys(keys: number[]): string {
  return keys.map((code) => `ctrl-${String.fromCharCode(code | 0x40).toLowerCase()}`).join(',');
}

/** Finds the detach keys in a terminal's input, in any of their encodings and however reads split them. */
export class DetachFilter {
  readonly #keys: number[];
  /** The start of an escape sequence. All text here is bytes, as latin1. */
  #unfinished = '';
  /** The keys of a partial match, which are passed on if it breaks. */
  #matched: { code: number; text: string }[] = [];
  #inPaste = false;

  constructor(keys: number[]) {
    this.#keys = keys;
  }

  /** Whether it holds what may be a lone Escape key, which only a pause can tell. Then call `flush`. */
  get isUndecided(): boolean {
    return this.#unfinished === '\x1b' && !this.#inPaste;
  }

  push(bytes: Buffer): { forward: Buffer; detach: boolean } {
    const input = this.#unfinished + bytes.toString('latin1');
    this.#unfinished = '';
    let forward = '';
    for (let index = 0; index < input.length && this.#matched.length < this.#keys.length;) {
      const ahead = input[index] === '\x1b' ? input.slice(index, index + 44) : '';
      if (UNFINISHED_KEY.test(ahead)) {
        this.#unfinished = ahead;
        break;
      }
      const token = ENCODED_KEY.exec(ahead)?.[0] ?? input.charAt(index);
      index += token.length;
      forward += this.#take(token);
    }
    return { forward: Buffer.from(forward, 'latin1'), detach: this.#matched.length === this.#keys.length };
  }

  /** Gives up all that it holds. */
  flush(): Buffer {
    const held = this.#matched.map(({ text }) => text).join('') + this.#unfinished;
    this.#matched = [];
    this.#unfinished = '';
    return Buffer.from(held, 'latin1');
  }

  /** Returns what can now be passed on. */
  #take(token: string): string {
    if (token === PASTE_START || token === PASTE_END) this.#inPaste = token === PASTE_START;
    const code = this.#inPaste ? null : controlCode(token);
    const last = this.#matched.at(-1);
    if (code === 'neutral') return last ? ((last.text += token), '') : token;

    this.#matched.push({ code: code ?? -1, text: token });
    let released = '';
    while (this.#matched.some((key, index) => key.code !== this.#keys[index]))
      released += this.#matched.shift()?.text;
    return released;
  }
}

/** `neutral` is a key's release or a modifier's press, which come between the keys of any sequence. */
function controlCode(token: string): number | 'neutral' | null {
  if (token.length === 1) return token < ' ' ? token.charCodeAt(0) : null;
  const [first = [], second = [], third = []] = token
    .slice(2, -1)
    .split(';')
    .map((field) => field.split(':'));
  const isKitty = token.endsWith('u');
  if (!isKitty && first[0] !== '27') return null;

  // The third of kitty's key codes is the key's place on a US layout.
  const key = Number(isKitty ? (Number(first[0]) > 0x7f && first[2]) || first[0] : third[0]);
  if (second[1] === RELEASE || (key >= MODIFIER_KEYS.first && key <= MODIFIER_KEYS.last)) return 'neutral';
  const hasControlCode = key === 0x20 || (key >= 0x40 && key < 0x7f);
  return hasControlCode && ((Number(second[0]) - 1) & ~LOCKS) === CTRL ? key & 0x1f : null;
}
