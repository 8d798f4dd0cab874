import { groupBy } from '../contract/collections.ts';
import type { ObservedProcess } from './observation.ts';

/** The live processes. Zombies are left out, so they are never users, children or targets. */
export class ProcessTree {
  readonly all: ObservedProcess[];
  readonly #byPid: Map<number, ObservedProcess>;
  readonly #byParent: Map<number, ObservedProcess[]>;

  constructor(processes: ObservedProcess[]) {
    this.all = processes.filter(({ state }) => state !== 'zombie');
    this.#byPid = new Map(this.all.map((each) => [each.pid, each]));
    this.#byParent = groupBy(this.all, ({ parentPid }) => parentPid);
  }

  get(pid: number): ObservedProcess | undefined {
    return this.#byPid.get(pid);
  }

  children({ pid }: ObservedProcess): ObservedProcess[] {
    return this.#byParent.get(pid) ?? [];
  }

  /** Nearest first. */
  ancestors(start: ObservedProcess): ObservedProcess[] {
    return reachable(start, ({ parentPid }) => {
      const parent = this.get(parentPid);
      return parent ? [parent] : [];
    });
  }

  descendants(start: ObservedProcess): ObservedProcess[] {
    return reachable(start, (each) => this.children(each));
  }
}

// A scan is not atomic, so a reused PID can make the parent links loop; the set ends the walk.
function reachable<T>(start: T, neighbours: (node: T) => T[]): T[] {
  const seen = new Set([start]);
  for (const node of seen) for (const next of neighbours(node)) seen.add(next);
  return [...seen].slice(1);
}
