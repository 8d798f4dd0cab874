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

  /** Takes the CPU times of one scan, by process key. A process that is not in it is forgotten. */
  look(cpuTimes: Map<string, number>, now: number): Map<string, CpuUse> {
    const rests = new Map<string, Rest>();
    const uses = new Map<string, CpuUse>();
    for (const [key, cpuTime] of cpuTimes) {
      const earlier = this.#rests.get(key);
      const isSame = earlier?.cpuTime === cpuTime;
      const rest = isSame ? earlier : { cpuTime, since: now, followsWork: earlier !== undefined };
      rests.set(key, rest);
      uses.set(key, judge(rest, now));
    }
    this.#rests = rests;
    return uses;
  }
}

function judge({ since, followsWork }: Rest, now: number): CpuUse {
  if (now - since >= SECOND_LOOK_MS) return 'still';
  return followsWork ? 'moved' : 'seen once';
}
