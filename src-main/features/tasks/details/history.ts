import type { Git } from '../git/git.ts';

/** The commits between many tips and all that they share, read once, so that no tip costs a run of git. */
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
