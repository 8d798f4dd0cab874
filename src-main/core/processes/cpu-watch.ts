import { SECOND_MS } from '../../contract/units.ts';

/** How far apart two looks must be to show that a process does nothing. */
export const SECOND_LOOK_MS = SECOND_MS;

export type CpuUse = 'moved' | 'still' | 'seen once';

interface Rest {
  cpuTime: number;
  /** When it was first seen with this CPU time. */
  since: number;
  followsWork: boolean;
}

/** Compares each look at a process's CPU time with the looks before it. */
export class CpuWatch {
  #rests = new Map<string, Rest>();
  #restsBefore = new Map<string, Rest>();

  /** Several features may look during one scan. A process that none of them looked at is forgotten. */
  beginScan(): void {
    this.#restsBefore = this.#rests;
    this.#rests = new Map();
  }

  /** Takes CPU times by process key. */
  look(cpuTimes: Map<string, number>, now: number): Map<string, CpuUse> {
    const uses = new Map<string, CpuUse>();
    for (const [key, cpuTime] of cpuTimes) {
      const earlier = this.#rests.get(key) ?? this.#restsBefore.get(key);
      const isSame = earlier?.cpuTime === cpuTime;
      const rest = isSame ? earlier : { cpuTime, since: now, followsWork: earlier !== undefined };
      this.#rests.set(key, rest);
      uses.set(key, judge(rest, now));
    }
    return uses;
  }
}

function judge({ since, followsWork }: Rest, now: number): CpuUse {
  if (now - since >= SECOND_LOOK_MS) return 'still';
  return followsWork ? 'moved' : 'seen once';
}
