import type { Pool } from '../../contract/leaks/usage.ts';
import { totalOf, type Forecast, type Sample } from '../../contract/monitor/history.ts';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../contract/units.ts';

/** Shortest first: a fast leak shows in minutes, and a slow one needs hours. */
const WINDOW_MINUTES = { fast: 5, steady: 30, slow: 180, creeping: 1440 };
// Less growth than this, over a shorter time or in fewer steps, is someone opening a few tabs.
const MIN_RISE = 5;
const MIN_SPAN_MS = 2 * MINUTE_MS;
const MIN_STEPS = 4;
// Steady growth keeps close to its line, as a share of the rise, and nearly all of its changes go up.
const MAX_NOISE = 0.15;
const MIN_AGREEMENT = 0.85;
/** A fall by this share of the total is a restart or a clean-up, and not tabs closing. */
const RESTART_SHARE = 0.25;
/** The slopes between all pairs are compared, so the cost is this number's square. */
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
  for (const minutes of Object.values(WINDOW_MINUTES)) {
    const points = run.filter(({ x }) => x >= end.x - minutes * MINUTE_MS);
    const [start = end] = points;
    if (end.x - start.x < MIN_SPAN_MS || !isStillClimbing(points) || hasLostItsRise(points, start, end)) {
      continue;
    }
    const slope = steadySlope(points, start, end);
    if (slope === null) continue;
    return {
      ptys_per_hour: Number((slope * HOUR_MS).toFixed(1)),
      seconds_left: Math.round(Math.max(0, pool.max - pool.used) / slope / SECOND_MS),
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
    const { time } = sample;
    const previous = samples[index - 1];
    const last = run.at(-1);
    if (!previous || !last || isRestart(previous, sample)) {
      run = [{ x: 0, y: 0, time }];
    } else if (time - previous.time <= maxGap) {
      run.push({ x: last.x + time - previous.time, y: last.y + totalOf(sample) - totalOf(previous), time });
    }
  }
  return run;
}

function isRestart(previous: Sample, sample: Sample): boolean {
  const fall = totalOf(previous) - totalOf(sample);
  return fall > Math.max(MIN_RISE, totalOf(previous) * RESTART_SHARE);
}

/** One burst is not a trend, and neither is a climb that has stopped for longer than it ever paused. */
function isStillClimbing(points: Point[]): boolean {
  const highs = timesOfNewHighs(points);
  if (highs.length < MIN_STEPS) return false;

  const firstHigh = highs[0] ?? 0;
  const lastHigh = highs.at(-1) ?? 0;
  const now = points.at(-1)?.x ?? 0;
  const pauses = highs.slice(1).map((x, index) => x - (highs[index] ?? x));
  const longestWait = Math.max(MINUTE_MS, 2 * Math.max(...pauses));
  return lastHigh - firstHigh >= MIN_SPAN_MS / 2 && now - lastHigh <= longestWait;
}

/** When a leaker is ended on a busy machine the total hardly falls, but the growth that it caused is gone. */
function hasLostItsRise(points: Point[], start: Point, end: Point): boolean {
  const peakRise = Math.max(...points.map(({ y }) => y)) - start.y;
  return end.y - start.y <= peakRise / 2;
}

function timesOfNewHighs(points: Point[]): number[] {
  const times: number[] = [];
  let high = points[0]?.y ?? 0;
  for (const { x, y } of points) {
    if (y <= high) continue;
    high = y;
    times.push(x);
  }
  return times;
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
