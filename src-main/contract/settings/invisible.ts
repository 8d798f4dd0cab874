const HEXADECIMAL = 16;
/** Unicode writes a code point with at least this many. */
const CODE_DIGITS = 4;

/**
 * What a paste brings along unseen, and no name, path or URL is meant to hold. Not the joiners, which emoji and
 * Persian need.
 */
export const STRAY = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/;

const NAMES: Record<string, string> = {
  '\r': 'a carriage return',
  '\u001b': 'an escape',
  '\u00a0': 'a no-break space',
  '\u00ad': 'a soft hyphen',
  '\u200b': 'a zero-width space',
  '\ufeff': 'a byte order mark',
};

export function withoutStrays(text: string): string {
  return text.split(STRAY).join('');
}

function codeOf(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(HEXADECIMAL).toUpperCase().padStart(CODE_DIGITS, '0');
}

export function describeInvisible(character: string): string {
  const name = NAMES[character];
  return `an invisible character (U+${codeOf(character)}${name ? `, ${name}` : ''})`;
}
