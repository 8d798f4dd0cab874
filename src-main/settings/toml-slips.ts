import type { TomlError } from 'smol-toml';
import { describeInvisible } from '../contract/settings/invisible.ts';

// Says what a person mistyped, where the parser says only what it met. No text of the file is quoted: it may be secret.

/** Every control but the tab, every mark with no width, and every space but the plain one. */
const INVISIBLE = /(?![\t ])[\p{Cc}\p{Cf}\p{Z}]/u;
const CURLY_QUOTE = /[“”„‘’]/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'[^']*'|#.*/g;
/** What begins as a number was meant as one, as in `30s`, unless it goes on as an address. */
const NEEDS_NO_QUOTES = /^(true|false|[+-]?\d[\w%]*|)$/;

/** Begins with where it is. */
export function describeSyntaxError(text: string, error: TomlError): string {
  const line = text.split(/\r?\n/)[error.line - 1] ?? '';
  const [met = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
  const syntax = line.replace(STRING_OR_COMMENT, (found) => ' '.repeat(found.length));
  // Inside a string or a comment, only the one that the parser stopped at is at fault.
  const stoppedAt = error.column - 1;
  const invisibleAt = INVISIBLE.test(line[stoppedAt] ?? '') ? stoppedAt : syntax.search(INVISIBLE);
  if (met.includes('escape')) {
    return `line ${error.line}: ${met}. Double the backslash, or put the text in single quotes`;
  }
  if (invisibleAt !== -1) {
    return `${describePlace(error.line, line, invisibleAt)}. Delete it, or type a plain space or a new line in its place`;
  }
  return `line ${error.line}: ${describeQuoting(syntax, met) ?? met}`;
}

/** `syntax` is the line without its whole strings and its comment. */
function describeQuoting(syntax: string, met: string): string | null {
  if (CURLY_QUOTE.test(syntax)) return 'a quote is curly. Type a straight one (") in its place';
  if (/["']/.test(syntax) || met === 'unfinished string') {
    return 'a quote is missing. Text needs one at each end';
  }
  if (/(^|\s)\/\//.test(syntax)) return 'a comment begins with #, and not with //';
  if (/(?![0-9])\p{Nd}/u.test(syntax)) return 'a digit is not a plain one. Type it with 0 to 9';
  if (!met.includes('redefine') && hasBareText(syntax)) {
    return 'quotes are missing. Text needs one at each end, and a switch is true or false';
  }
  return null;
}

/** Of `key = value`, or of a line in the middle of a list. */
function hasBareText(syntax: string): boolean {
  const [, values] = /^[\w .-]+=([^{]*)$/.exec(syntax) ?? /^([^=[]*),\s*$/.exec(syntax) ?? [];
  return values?.split(/[\s,[\]]+/).some((word) => !NEEDS_NO_QUOTES.test(word)) ?? false;
}

function describePlace(lineNumber: number, line: string, index: number): string {
  const [character = ''] = line.slice(index);
  return `line ${lineNumber}, column ${index + 1}: there is ${describeInvisible(character)}`;
}
