/** One word that means the same to sh, bash, zsh and fish. Fish reads backslashes inside single quotes. */
export function quoteForShell(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
