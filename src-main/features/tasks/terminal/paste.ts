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

/** Without all that a program could take for a key, except tabs and the ends of lines. */
export function asPlainText(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n').replaceAll(CONTROLS, '').trim();
}

export function asPaste(text: string): string {
  return `${PASTE_START}${text}${PASTE_END}`;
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
