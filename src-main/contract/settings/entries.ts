/** A comma inside braces belongs to a glob, as in `{a,b}`. */
const SEPARATOR = /[,;](?![^{]*\})/;

/** What one entry of a list may mean, since people type `codex, claude` on one line, and with quotes. */
export function readingsOf(entry: string): string[] {
  const parts = entry.split(SEPARATOR).map((part) => part.trim().replace(/^["'“‘](.*)["'”’]$/, '$1'));
  return [...new Set([entry, ...parts])].filter(Boolean);
}
