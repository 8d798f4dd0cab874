import { totalOf } from '../../../contract/terminals/history.ts';
import type { Reading } from './reading.ts';

/** The most in use during each column of the chart, oldest first. It is null where nothing was measured. */
export function columnTotals(
  { time: now, samples, measured }: Pick<Reading, 'time' | 'samples' | 'measured'>,
  spanMs: number,
  columns: number,
): (number | null)[] {
  const step = spanMs / columns;
  return Array.from({ length: columns }, (_, column) => {
    const end = now - (columns - 1 - column) * step;
    const start = end - step;
    const within = samples.filter(({ time }) => time > start && time <= end);
    if (within.length > 0) return Math.max(...within.map(totalOf));

    const wasWatched = measured.some((span) => span.start <= end && span.end > start);
    const earlier = samples.findLast(({ time }) => time <= start);
    return wasWatched && earlier ? totalOf(earlier) : null;
  });
}
