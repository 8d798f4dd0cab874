import type { Size } from '../../../contract/tasks/terminal.ts';
import { COUNT_LIMITS, MAX_CELL_LENGTH } from './limits.ts';

/** A sequence that never ends must not hold back all the output after it. */
const MAX_HELD = 4096;

const UNFINISHED_SEQUENCE = /^\x1b(?:[ -/]*|\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b]*\x1b?)$/;
const QUERIES = new RegExp(
  [
    /\x1b\[\??\d+n/, // Status and cursor position
    /\x1b\[[>=]?0*c/, // Device attributes
    /\x1b\[\??\d+\$p/, // A mode
    /\x1b\[(?:\?u|>0*q|\?4m|(?:1[14689]|2[01])t)/, // Keyboard protocols, version, window
    /\x1bP[$+]q[^\x1b]*\x1b\\/, // A setting or capability
    /\x1b\][\d;a-z]+;\?(?:\x07|\x1b\\)/, // A colour, or the clipboard
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** A count of one or two digits is cheap on any screen. */
const LARGE_COUNT = new RegExp(
  `(\\x1b\\[|\\x9b)(\\d{3,})[\\d;:]*([${Object.keys(COUNT_LIMITS).join('')}])`,
  'g',
);
/** The quicker test, which most output fails: no mark comes before U+0300, or among the lines of boxes. */
const LONG_RUN_BEYOND_LATIN = new RegExp(`[\\u0300-\\u24ff\\u2600-\\uffff]{${MAX_CELL_LENGTH}}`);
const PILE_OF_MARKS = new RegExp(`(\\p{M}{${MAX_CELL_LENGTH}})\\p{M}+`, 'gu');

/** Spares a client's terminal, which may be an xterm too, the counts and marks that the host would not heed. */
export function withinLimits(text: string, size: Size): string {
  const counted = text.replace(LARGE_COUNT, (sequence, start: string, count: string, final: string) => {
    const limit = COUNT_LIMITS[final]?.(size) ?? Infinity;
    return Number(count) > limit ? `${start}${limit}${final}` : sequence;
  });
  return LONG_RUN_BEYOND_LATIN.test(counted) ? counted.replace(PILE_OF_MARKS, '$1') : counted;
}

/** Cuts a program's output only between escape sequences, so that a client can join at any cut. */
export class SequenceSplitter {
  #held = '';

  push(text: string): string {
    const all = this.#held + text;
    const last = all.lastIndexOf('\x1b');
    if (last < 0) return all;
    // A string sequence ends in ESC \, so a final ESC may belong to the sequence before it.
    const endsInEscape = last === all.length - 1 && last > 0;
    const starts = endsInEscape ? [all.lastIndexOf('\x1b', last - 1), last] : [last];
    const cut = starts.find(
      (start) => start >= 0 && all.length - start <= MAX_HELD && UNFINISHED_SEQUENCE.test(all.slice(start)),
    );
    this.#held = all.slice(cut ?? all.length);
    return all.slice(0, cut);
  }
}

/**
 * The host alone answers a program's questions, so none may reach the user's terminal. That goes for
 * those it leaves unanswered too: programs take the answer to a later question to mean "unsupported".
 */
export function withoutQueries(text: string): string {
  return text.includes('\x1b') ? text.replace(QUERIES, '') : text;
}
