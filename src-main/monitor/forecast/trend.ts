import type { Pool } from '../../contract/leaks/usage.ts';
import { totalOf, type Forecast, type Sample } from '../../contract/monitor/history.ts';

const MINUTE = 60_000;
/** Shortest first: a fast leak shows in minutes, and a slow one needs hours. */
const WINDOWS = [5, 30, 180, 1440].map((minutes) => minutes * MINUTE);
const MIN_SPAN = 2 * MINUTE;
const MIN_RISE = 5;
const MIN_STEPS = 4;
const MAX_NOISE = 0.15;
const MIN_AGREEMENT = 0.85;
const GRID = 40;

interface Point {
  /** Time awake. */
  x: number;
  y: number;
  time: number;
}

export interface Trend extends Omit<Forecast, 'driver'> {
  /** When the growth that it is based on began. */
  since: number;
  rise: number;
}

/** Null unless the pool is growing steadily. `maxGap` is the longest wait between samples that is not sleep. */
export function findTrend(samples: Sample[], pool: Pool, maxGap: number): Trend | null {
  const run = currentRun(samples, maxGap);
  const end = run.at(-1);
  if (!end) return null;
  for (const window of WINDOWS) {
    const points = run.filter(({ x }) => x >= end.x - window);
    const [start = end] = points;
    const slope =
      end.x - start.x >= MIN_SPAN && isStillClimbing(points) ? steadySlope(points, start, end) : null;
    if (slope === null) continue;
    return {
      ptys_per_hour: Math.round(slope * 60 * MINUTE * 10) / 10,
      seconds_left: Math.round(Math.max(0, pool.max - pool.used) / slope / 1000),
      since: start.time,
      rise: end.y - start.y,
    };
  }
  return null;
}

/** The samples since the last restart or clean-up, with each sleep, and what changed in it, cut out. */
function currentRun(samples: Sample[], maxGap: number): Point[] {
  let run: Point[] = [];
  for (const [index, sample] of samples.entries()) {
    const [previous, last] = [samples[index - 1], run.at(-1)];
    const change = previous ? totalOf(sample) - totalOf(previous) : 0;
    const { time } = sample;
    if (!previous || !last || -change > Math.max(MIN_RISE, totalOf(previous) / 4))
      run = [{ x: 0, y: 0, time }];
    else if (time - previous.time <= maxGap)
      run.push({ x: last.x + time - previous.time, y: last.y + change, time });
  }
  return run;
}

/** One burst is not a trend, and neither is a climb that has stopped for longer than it ever paused. */
function isStillClimbing(points: Point[]): boolean {
  let high = points[0]?.y ?? 0;
  const highs = points.filter(({ y }) => y > high && ((high = y), true)).map(({ x }) => x);
  const pauses = highs.slice(1).map((x, index) => x - (highs[index] ?? x));
  const [first = 0, last = 0, now = 0] = [highs[0], highs.at(-1), points.at(-1)?.x];
  return (
    highs.length >= MIN_STEPS &&
    last - first >= MIN_SPAN / 2 &&
    now - last <= Math.max(MINUTE, 2 * Math.max(...pauses))
  );
}

/** Theil–Sen, the median of all pairwise slopes, on an even grid so that a flurry of scans weighs no more. */
function steadySlope(points: Point[], start: Point, end: Point): number | null {
  const grid = Array.from({ length: GRID + 1 }, (_, step) => {
    const x = start.x + ((end.x - start.x) * step) / GRID;
    const before = points.findLast((point) => point.x <= x) ?? start;
    const after = points.find((point) => point.x > x) ?? end;
    return { x, y: before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x || 1) };
  });
  const slopes = grid.flatMap((a, index) => grid.slice(index + 1).map((b) => (b.y - a.y) / (b.x - a.x)));
  const slope = median(slopes);
  const rise = slope * (end.x - start.x);
  const offsets = grid.map(({ x, y }) => y - slope * x);
  const centre = median(offsets);
  const noise = median(offsets.map((offset) => Math.abs(offset - centre)));
  const agreement = slopes.filter((each) => each > 0).length / slopes.filter((each) => each !== 0).length;
  return rise >= MIN_RISE && noise <= rise * MAX_NOISE && agreement >= MIN_AGREEMENT ? slope : null;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
