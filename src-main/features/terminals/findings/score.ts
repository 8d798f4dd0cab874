import { sum } from '../../../contract/collections.ts';
import type { ScoreParts } from '../../../contract/terminals/usage.ts';
import { HOUR_SECS } from '../../../contract/units.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';

/** PTYs decide the order. The rest are small enough that they mostly break ties. */
const POINTS = { perPty: 10, perHour: 2, agent: 50, parentless: 30, perCpuPercent: 0.1, perMb: 0.001 };
const HUNDREDTHS = 100;

type Scored = Pick<ObservedProcess, 'ageSecs' | 'parentPid' | 'cpuPercent' | 'memoryMb'>;

/** The score orders findings. It never makes one. */
export function score(
  subject: Scored,
  ptyCount: number,
  isAgent: boolean,
): { total: number; parts: ScoreParts } {
  const parts: ScoreParts = {
    ptys: ptyCount * POINTS.perPty,
    age: hundredths((subject.ageSecs / HOUR_SECS) * POINTS.perHour),
    agent: isAgent ? POINTS.agent : 0,
    parentless: subject.parentPid === 1 ? POINTS.parentless : 0,
    cpu: hundredths(subject.cpuPercent * POINTS.perCpuPercent),
    memory: hundredths(subject.memoryMb * POINTS.perMb),
  };
  return { total: hundredths(sum(Object.values(parts), Number)), parts };
}

export function hundredths(value: number): number {
  return Math.round(value * HUNDREDTHS) / HUNDREDTHS;
}
