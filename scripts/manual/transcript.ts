/** A paragraph of only this stands for those that a page leaves out. */
const GAP = '…';
const EXIT_CODE = /# exits (\d+)$/;

/** What differs from one run to the next, and what stands for it. */
const VARIABLE: [RegExp, string][] = [
  [/[█░]+/g, '█'],
  [/\b(?=[a-f]*\d)[\da-f]{7,40}\b/g, '0'], // A commit
  [/\d+(?:[.,:]\d+)*/g, '0'],
  [/\b0 [kMG]B\b/g, '0 B'],
  [/\b0(?:[sm]| (?:second|minute)s?)\b/g, '0 s'],
  [/less than a second/g, '0 s'],
  [/just now/g, '0 s ago'],
  [/\s+/g, ' '],
];

export interface Step {
  command: string;
  exitCode: number;
  output: string;
}

/** The commands of a `console` block, each with the output that is shown under it. */
export function stepsOf(body: string): Step[] {
  const [, ...pieces] = body.split(/^\$ /m);
  return pieces.map((piece) => {
    const [command = '', ...lines] = piece.split('\n');
    const exitCode = Number(EXIT_CODE.exec(command)?.[1] ?? 0);
    return { command, exitCode, output: lines.join('\n').trimEnd() };
  });
}

export function bodyOf(steps: Step[]): string {
  return steps.map(({ command, output }) => `${`$ ${command}\n${output}`.trimEnd()}\n`).join('');
}

/** Leaves out of the real output what the page does: it keeps as many paragraphs before a gap, and after it. */
export function shortenLike(shown: string, real: string): string {
  const [kept, all] = [paragraphsOf(shown), paragraphsOf(real)];
  const before = kept.indexOf(GAP);
  const after = kept.length - before - 1;
  if (before === -1 || before + after >= all.length) return real;
  return [...all.slice(0, before), GAP, ...all.slice(all.length - after)].join('\n\n');
}

/** Two outputs say the same when these are equal. */
export function wordsOf(output: string): string {
  return VARIABLE.reduce((text, [pattern, standIn]) => text.replace(pattern, standIn), output).trim();
}

function paragraphsOf(text: string): string[] {
  return text.split(/\n{2,}/);
}
