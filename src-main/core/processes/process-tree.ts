import { groupBy } from '../../contract/collections.ts';
import { keyOf, type ObservedProcess } from './observation.ts';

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

  /** By PID and start time, so never a later process with that PID. */
  withKey(key: string): ObservedProcess | undefined {
    const subject = this.get(parseInt(key));
    return subject && keyOf(subject) === key ? subject : undefined;
  }

  children({ pid }: ObservedProcess): ObservedProcess[] {
    return this.#byParent.get(pid) ?? [];
  }

  /** Nearest first. A scan is not atomic, so a reused PID can make the parent links loop. */
  ancestors(start: ObservedProcess): ObservedProcess[] {
    const line: ObservedProcess[] = [];
    let parent = this.get(start.parentPid);
    while (parent && parent !== start && !line.includes(parent)) {
      line.push(parent);
      parent = this.get(parent.parentPid);
    }
    return line;
  }

  descendants(start: ObservedProcess): ObservedProcess[] {
    const seen = new Set([start]);
    for (const each of seen) for (const child of this.children(each)) seen.add(child);
    return [...seen].slice(1);
  }
}
