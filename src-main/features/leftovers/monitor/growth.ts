import { MINUTE_MS } from '../../../contract/units.ts';

/** Growth must show in each of this many steps in a row, so that the start of one large build is no trend. */
const STEPS = 3;
const STEP_MINUTES = 2;

interface Sample {
  time: number;
  bytes: number;
}

/** How fast one agent's memory has been growing. */
export class Growth {
  #samples: Sample[] = [];

  /** Gives the pace of its slowest recent step, in bytes a millisecond, or 0 while there are too few. */
  note(time: number, bytes: number): number {
    const last = this.#samples.at(-1);
    if (!last || time - last.time >= STEP_MINUTES * MINUTE_MS) {
      this.#samples = [...this.#samples.slice(-STEPS), { time, bytes }];
    }
    const [first, ...later] = this.#samples;
    if (!first || later.length < STEPS) return 0;

    let before = first;
    let slowest = Infinity;
    for (const sample of later) {
      slowest = Math.min(slowest, (sample.bytes - before.bytes) / (sample.time - before.time));
      before = sample;
    }
    return Math.max(0, slowest);
  }
}
