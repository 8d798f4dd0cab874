import { PERCENT, SECOND_MS } from '../../contract/units.ts';
import { keyOf, type ObservedProcess } from '../../core/processes/observation.ts';

/** CPU time comes in ticks of 10 ms, so two looks any closer would be mostly rounding. */
export const SHORTEST_LOOK_MS = 300;

interface Look {
  time: number;
  cpuSecs: Map<string, number | undefined>;
}

/** Says how much of a core processes have used between two looks. */
export class CpuMeter {
  #last: Look | null = null;
  #beforeLast: Look | null = null;

  /** A process that is new to it gets the scan's own figure. */
  look(subjects: ObservedProcess[], time: number): (subject: ObservedProcess) => number {
    if (!this.#last || time - this.#last.time >= SHORTEST_LOOK_MS) {
      this.#beforeLast = this.#last;
      this.#last = { time, cpuSecs: new Map(subjects.map((each) => [keyOf(each), each.cpuSecs])) };
    }
    const earlier = this.#beforeLast;
    return (subject) => {
      const before = earlier?.cpuSecs.get(keyOf(subject));
      if (!earlier || before === undefined || subject.cpuSecs === undefined) return subject.cpuPercent;
      const secs = (time - earlier.time) / SECOND_MS;
      return (Math.max(0, subject.cpuSecs - before) / secs) * PERCENT;
    };
  }
}
