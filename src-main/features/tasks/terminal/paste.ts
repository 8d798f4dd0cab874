import { KIB } from '../../../contract/units.ts';
import { refusal } from '../refusals/refusal.ts';
import type { View } from './screen.ts';

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** Whole sequences first, or the colours of a log would leave their digits behind. */
const CONTROLS = /\x1b\[[0-?]*[ -/]*[@-~]|[^\P{Cc}\n\t]/gu;
/** What an input box adds to the text that it shows, or takes from it, as it wraps. */
const LAYOUT = /[\s\p{M}\p{Cf}\u2500-\u259f]/gu;
/** Claude Code, Codex and Gemini each show a long paste as a placeholder that begins so. */
const PLACEHOLDER = /\[Pasted(?:text|content)[^\]]*\]/gi;
/** Enough to tell one text from the rest of a screen, and short enough for the smallest input box. */
const TAIL_LENGTH = 24;
/** What a kernel keeps of a line for a program that reads whole lines, less room for its end. */
const MAX_LINE_KIB = { linux: 4, other: 1 };
const MAX_LINE_BYTES = MAX_LINE_KIB[process.platform === 'linux' ? 'linux' : 'other'] * KIB - 1;

/** Without all that a program could take for a key, except tabs and the ends of lines. */
export function asPlainText(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n').replaceAll(CONTROLS, '').trim();
}

/** Each line as the argument of `:`, which does nothing. A backslash stands outside the quotes, as fish needs. */
export function asIdleCommands(text: string): string {
  const lines = text.split('\n').filter((line) => line !== '');
  return lines.map((line) => `: '${line.replaceAll(/['\\]/g, String.raw`'\$&'`)}'`).join('\n');
}

export interface Keystrokes {
  /** What is typed first. It submits nothing. */
  first: string;
  /** What must then show on the screen. */
  shown: string;
  /** The lines that go with the Enter, for a program to which the end of a line is Enter too. */
  rest: string;
}

/** How a plain text is typed. `isPrompt` is for an agent whose input box gives some characters a meaning. */
export function keystrokesFor(text: string, how: { takesPastes: boolean; isPrompt: boolean }): Keystrokes {
  const whole = how.isPrompt ? asPrompt(text) : text;
  if (how.takesPastes) return { first: `${PASTE_START}${whole}${PASTE_END}`, shown: text, rest: '' };

  // Outside a paste, a tab is a key that completes.
  const lines = whole.replaceAll('\t', ' ').split('\n');
  if (lines.some((line) => Buffer.byteLength(line) > MAX_LINE_BYTES)) {
    throw refusal('lineTooLong', { count: MAX_LINE_BYTES });
  }
  const [first = '', ...others] = lines;
  return { first, shown: first, rest: others.map((line) => `\r${line}`).join('') };
}

/**
 * A backslash, which is Markdown's escape, keeps a first `/` or `!` from running a command. A last space keeps Enter
 * from continuing the line after a backslash, and from completing an `@name`.
 */
function asPrompt(text: string): string {
  return `${/^[/!]/.test(text) ? '\\' : ''}${text} `;
}

/** Whether the end of a text, or a placeholder for it, now shows at a place where it did not before. */
export function hasAppeared(text: string, before: View, now: View): boolean {
  const tail = text.replaceAll(LAYOUT, '').slice(-TAIL_LENGTH);
  const earlier = new Set(placesOf(tail, before));
  return placesOf(tail, now).some((place) => !earlier.has(place));
}

/** Each as the row and the column at which it ends. */
function placesOf(tail: string, { rows, firstRow }: View): string[] {
  const squeezed = rows.map((row) => row.replaceAll(LAYOUT, ''));
  const whole = squeezed.join('');
  const ends = [...whole.matchAll(PLACEHOLDER)].map((match) => match.index + match[0].length);
  for (let at = whole.indexOf(tail); at >= 0 && tail !== ''; at = whole.indexOf(tail, at + tail.length)) {
    ends.push(at + tail.length);
  }
  return ends.map((end) => {
    let row = 0;
    let column = end;
    for (const { length } of squeezed) {
      if (column <= length) break;
      column -= length;
      row++;
    }
    return `${firstRow + row}:${column}`;
  });
}
