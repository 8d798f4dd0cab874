/** The text that sh, bash, zsh and fish would all split into exactly these words. */
export function shellText(words: string[]): string {
  return words.map(quote).join(' ');
}

/** A backslash goes outside the quotes too, since fish reads it inside them. */
function quote(word: string): string {
  if (/^[\w./-][\w@+=:,./-]*$/.test(word)) return word;
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
