import { sum } from '../contract/collections.ts';
import type { ScoreParts } from '../contract/leaks/usage.ts';
import type { ObservedProcess } from '../processes/observation.ts';

type Scored = Pick<ObservedProcess, 'ageSecs' | 'parentPid' | 'cpuPercent' | 'memoryMb'>;

/** The score orders findings. It never makes one. */
export function score(
  subject: Scored,
  ptyCount: number,
  isAgent: boolean,
): { total: number; parts: ScoreParts } {
  const parts: ScoreParts = {
    ptys: ptyCount * 10,
    age: hundredths((subject.ageSecs / 3600) * 2),
    agent: isAgent ? 50 : 0,
    parentless: subject.parentPid === 1 ? 30 : 0,
    cpu: hundredths(subject.cpuPercent * 0.1),
    memory: hundredths(subject.memoryMb * 0.001),
  };
  return { total: hundredths(sum(Object.values(parts), Number)), parts };
}

export function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}
