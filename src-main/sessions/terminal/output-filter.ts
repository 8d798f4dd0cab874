/** A sequence that never ends must not hold back all the output after it. */
const MAX_HELD = 4096;

const UNFINISHED_SEQUENCE = /^\x1b(?:[ -/]*|\[[0-?]*[ -/]*|[\]P_][^\x07\x1b]*\x1b?)$/;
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

/** xterm loops as often as these say, so one stray sequence could freeze every session. */
export function withBoundedCounts(text: string): string {
  return text.replace(
    /(\x1b\[|\x9b)0*[1-9]\d{4,}[\d;:]*(?= ?[@ALMPSTXZIb]|'[}~])/g,
    (_, start: string) => `${start}9999`,
  );
}

/** Cuts a program's output only between escape sequences, so that a client can join at any cut. */
export class SequenceSplitter {
  #held = '';

  push(text: string): string {
    const all = this.#held + text;
    const last = all.lastIndexOf('\x1b');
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
