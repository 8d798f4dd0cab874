export function code(text: string): string {
  return `\`${text}\``;
}

export function table(titles: string[], rows: string[][]): string {
  const rule = titles.map(() => '---');
  return [titles, rule, ...rows].map(rowOf).join('\n');
}

/** A bar would end its cell, even inside a code span. */
function rowOf(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

/** Pairs each name that the code has with its words. A name on only one side is an error, so the words cannot go stale. */
export function explained(names: string[], words: Record<string, string>): [name: string, words: string][] {
  const unexplained = names.filter((name) => !(name in words));
  const gone = Object.keys(words).filter((name) => !names.includes(name));
  if (unexplained.length > 0) {
    throw new Error(`scripts/reference has no words for ${unexplained.join(', ')}.`);
  }
  if (gone.length > 0) {
    throw new Error(`scripts/reference explains ${gone.join(', ')}, which the code lacks.`);
  }
  return Object.entries(words);
}
