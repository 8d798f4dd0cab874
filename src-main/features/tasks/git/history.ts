import type { Git } from './git.ts';
import type { Step } from './step.ts';

// Questions about many commits at once, since hundreds of tasks cannot each have a run of git.

/** The commits between many tips and all that they share, read once. */
export class History {
  readonly #parents: Map<string, string[]>;
  readonly #reached = new Map<string, Set<string>>();

  private constructor(parents: Map<string, string[]>) {
    this.#parents = parents;
  }

  static async read(git: Git, tips: string[]): Promise<History> {
    const distinct = [...new Set(tips)];
    const shared = await git.ask('merge-base', '--octopus', ...distinct);
    const input = [...distinct, ...(shared ? [`^${shared}`] : [])].join('\n');
    const listing = await git.output(['rev-list', '--parents', '--stdin'], { input });
    const rows = listing.split('\n').map((line) => line.split(' '));
    return new History(new Map(rows.map(([commit = '', ...parents]) => [commit, parents])));
  }

  /** How many commits lead to `tip`, and to none of the others. */
  count(tip: string, others: string[]): number {
    const excluded = others.map((other) => this.#reachedFrom(other));
    return [...this.#reachedFrom(tip)].filter((commit) => !excluded.some((set) => set.has(commit))).length;
  }

  #reachedFrom(tip: string): Set<string> {
    const known = this.#reached.get(tip);
    if (known) return known;
    const reached = new Set(this.#parents.has(tip) ? [tip] : []);
    for (const commit of reached) {
      for (const parent of this.#parents.get(commit) ?? []) {
        if (this.#parents.has(parent)) reached.add(parent);
      }
    }
    this.#reached.set(tip, reached);
    return reached;
  }
}

/** For each step between two commits, the files that it changes. */
export async function pathsChangedInEach(git: Git, steps: Step[]): Promise<Set<string>[]> {
  if (steps.length === 0) return [];
  // Git takes the second for the parent of the first, and remembers that, so it is asked about trees.
  const commits = steps.flatMap(({ from, to }) => [`${from}^{tree}`, `${to}^{tree}`]);
  const trees = (
    await git.output(['cat-file', '--batch-check=%(objectname)'], { input: commits.join('\n') })
  ).split('\n');
  const pairs = steps.map((_, index) => `${trees[2 * index]} ${trees[2 * index + 1]}\n`);
  const distinct = [...new Set(pairs)];
  const args = ['diff-tree', '--stdin', '-r', '--no-renames', '--name-only', '-z'];
  const listing = await git.output(args, { input: distinct.join('') });

  // Each pair is repeated before its files.
  const files = new Map<string, Set<string>>();
  let start = 0;
  for (const [index, pair] of distinct.entries()) {
    if (!listing.startsWith(pair, start)) throw new Error(`git could not compare ${pair.trim()}`);
    start += pair.length;
    const next = distinct[index + 1];
    const end = next === undefined ? listing.length : listing.indexOf(next, start);
    files.set(pair, new Set(listing.slice(start, end).split('\0').slice(0, -1)));
    start = end;
  }
  return pairs.map((pair) => files.get(pair) ?? new Set());
}
