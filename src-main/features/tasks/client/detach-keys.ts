const CTRL_Q = 0x11;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const SPACE = 0x20;
const AT_SIGN = 0x40;
const DELETE = 0x7f;
/** Ctrl keeps only these bits of a key, so that @ to _ become the codes 0 to 31. */
const CONTROL_BITS = 0x1f;

// The bits of an encoded key's modifiers.
const CTRL = 4;
const CAPS_LOCK = 64;
const NUM_LOCK = 128;
const LOCKS = CAPS_LOCK | NUM_LOCK;
/** The kitty protocol's event type for a key that is let go. */
const RELEASE = '3';
/** Shift, Ctrl and the other modifiers, when the kitty protocol reports them as keys. */
const MODIFIER_KEYS = { first: 57_441, last: 57_454 };

/** More than the patterns below can match, so that a cut is never taken for an unfinished key. */
const LOOK_AHEAD = 44;
const ENCODED_KEY = /^\x1b\[[\d;:]{1,40}[u~]/;
const UNFINISHED_KEY = /^\x1b(\[[\d;:]{0,40})?$/;

/** Reads "ctrl-p,ctrl-q" as control codes. Other tokens are skipped, and none at all means Ctrl-Q. */
export function parseDetachKeys(setting = ''): number[] {
  const keys = setting.split(',').flatMap((token) => /^ctrl-([ -~])$/i.exec(token.trim())?.[1] ?? []);
  return keys.length > 0 ? keys.map((key) => key.charCodeAt(0) & CONTROL_BITS) : [CTRL_Q];
}

export function describeDetachKeys(keys: number[]): string {
  return keys.map((code) => `ctrl-${String.fromCharCode(code | AT_SIGN).toLowerCase()}`).join(',');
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
    const holdsNothing = this.#unfinished === '' && this.#matched.length === 0;
    if (holdsNothing && bytes.every(isNoControl)) return { forward: bytes, detach: false };

    const input = this.#unfinished + bytes.toString('latin1');
    this.#unfinished = '';
    let forward = '';
    for (let index = 0; index < input.length && this.#matched.length < this.#keys.length;) {
      const ahead = input[index] === '\x1b' ? input.slice(index, index + LOOK_AHEAD) : '';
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
    if (code === 'neutral') {
      if (!last) return token;
      last.text += token;
      return '';
    }

    this.#matched.push({ code: code ?? -1, text: token });
    let released = '';
    while (this.#matched.some((key, index) => key.code !== this.#keys[index])) {
      released += this.#matched.shift()?.text;
    }
    return released;
  }
}

function isNoControl(byte: number): boolean {
  return byte >= SPACE;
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

  const key = isKitty ? kittyKey(first) : Number(third[0]);
  const [modifiersPlusOne, eventType] = second;
  const isModifier = key >= MODIFIER_KEYS.first && key <= MODIFIER_KEYS.last;
  if (eventType === RELEASE || isModifier) return 'neutral';

  const modifiers = (Number(modifiersPlusOne) - 1) & ~LOCKS;
  const hasControlCode = key === SPACE || (key >= AT_SIGN && key < DELETE);
  return hasControlCode && modifiers === CTRL ? key & CONTROL_BITS : null;
}

/** A key outside ASCII counts as the one in its place on a US layout. */
function kittyKey([code, _shifted, onUsLayout]: string[]): number {
  const isBeyondAscii = Number(code) > DELETE;
  return Number(isBeyondAscii && onUsLayout ? onUsLayout : code);
}
