import type { MemoryPoint } from '../../src-main/contract/leftovers/leftovers.ts';
import type { Span } from '../../src-main/contract/monitor/history.ts';
import { MIB } from '../../src-main/contract/units.ts';

/** As many lines as the chart's height has room to label. */
const MOST_STEPS = 4;

/** The points that were measured, and the gaps between them. */
export function splitAtGaps(points: MemoryPoint[]): { samples: MemoryPoint[]; gaps: Span[] } {
  const samples: MemoryPoint[] = [];
  const gaps: Span[] = [];
  let isInGap = false;
  for (const point of points) {
    const last = samples.at(-1);
    const isMeasured = point.agents_bytes !== null;
    if (isMeasured && isInGap && last) gaps.push({ start: last.time, end: point.time });
    if (isMeasured) samples.push(point);
    isInGap = !isMeasured;
  }
  return { samples, gaps };
}

/** From 0 to the peak or above, in steps of a power of two, which are round in MB and GB. */
export function scaleFor(samples: MemoryPoint[]): number[] {
  const totals = samples.map((each) => (each.agents_bytes ?? 0) + (each.leftovers_bytes ?? 0));
  const peak = Math.max(MOST_STEPS * MIB, ...totals);
  const step = 2 ** Math.ceil(Math.log2(peak / MOST_STEPS));
  return Array.from({ length: Math.ceil(peak / step) + 1 }, (_, index) => index * step);
}
