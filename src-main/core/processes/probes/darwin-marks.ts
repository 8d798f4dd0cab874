import { MINUTE_MS } from '../../../contract/units.ts';
import { MARK_VARIABLES, type ByProcess, type Marks } from '../details.ts';
import type { ObservedProcess } from '../observation.ts';
import { readEach } from './darwin-details.ts';

/** A call may name only a few processes, so one counts as gone when many scans have not named it. */
const FORGET_AFTER_MINUTES = 10;

/** Null is an environment that is withheld, which lasts. A process that is left out is asked about again. */
type ReadMarks = (subjects: ObservedProcess[]) => Promise<ByProcess<Marks | null>>;

/** Reads the marks of each process once, since its environment changes only when it starts another program. */
export class MarkMemory {
  readonly #read: ReadMarks;
  readonly #known = new Map<string, { marks: Marks | null; wantedAt: number }>();

  constructor(read: ReadMarks) {
    this.#read = read;
  }

  async of(subjects: ObservedProcess[]): Promise<ByProcess<Marks>> {
    const now = performance.now();
    const unknown: ObservedProcess[] = [];
    for (const subject of subjects) {
      const entry = this.#known.get(keyOf(subject));
      if (entry) entry.wantedAt = now;
      else unknown.push(subject);
    }
    this.#forgetOlderThan(now - FORGET_AFTER_MINUTES * MINUTE_MS);
    for (const [subject, marks] of await this.#read(unknown)) {
      this.#known.set(keyOf(subject), { marks, wantedAt: now });
    }
    return readEach(subjects, (subject) => this.#known.get(keyOf(subject))?.marks ?? undefined);
  }

  #forgetOlderThan(time: number): void {
    for (const [key, { wantedAt }] of this.#known) {
      if (wantedAt < time) this.#known.delete(key);
    }
  }
}

/** A fork may go on to start its parent's own executable, with another environment. */
function keyOf({ pid, startId, forkedWithoutExec, executable }: ObservedProcess): string {
  return [pid, startId, forkedWithoutExec, executable].join(' ');
}

/** Picks the marks from `NAME=value` entries. */
export function parseMarks(entries: string[]): Marks {
  const marks: Marks = {};
  for (const name of MARK_VARIABLES) {
    const value = entries.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
    // Copied, since a slice would keep all that `ps -E` printed in memory.
    if (value !== undefined) marks[name] = Buffer.from(value).toString();
  }
  return marks;
}
