import type { Span } from '../../src-main/contract/monitor/history.ts';
import { runsOf } from '../../src-main/contract/terminals/history.ts';

/** About two pixels of the widest chart. */
const NARROWEST_RUN_SHARE = 0.002;

/** Adds a point with only a time for each gap, since Recharts breaks its line at such a point. */
export function withBreaks<Point extends { time: number }>(
  points: Point[],
  gaps: Span[],
): { time: number }[] {
  const covered = (points.at(-1)?.time ?? 0) - (points[0]?.time ?? 0);
  const runs = runsOf(points, gaps);
  return runs.flatMap((run, index) => {
    const last = run.at(-1) ?? run[0];
    const nextStart = runs[index + 1]?.[0].time ?? Infinity;
    // A run of one sample would have no width, and may be the very peak.
    const visibleEnd = Math.min(run[0].time + covered * NARROWEST_RUN_SHARE, nextStart - 2);
    const drawn = visibleEnd > last.time ? [...run, { ...last, time: visibleEnd }] : run;
    return nextStart === Infinity ? drawn : [...drawn, { time: nextStart - 1 }];
  });
}
