/** A stretch in single quotes, one in double quotes, an escaped character, or a plain one. */
const PIECE = String.raw`'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|[^\s'"\\]`;

/** Splits words as a shell would, and expands nothing. Null when a quote is not closed. */
export function splitFlags(text: string): string[] | null {
  const word = new RegExp(`(?:${PIECE})+`, 'gs');
  if (text.replace(word, '').trim() !== '') return null;
  return (text.match(word) ?? []).map(unquote);
}

function unquote(word: string): string {
  return word.replace(
    new RegExp(PIECE, 'gs'),
    (plain, single?: string, double?: string, escaped?: string) => {
      return single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain;
    },
  );
}
