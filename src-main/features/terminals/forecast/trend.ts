import { groupBy, sum } from '../../../contract/collections.ts';
import type { Span } from '../../../contract/monitor/history.ts';
import type { Pool } from '../../../contract/processes/process.ts';
import { totalOf, type Forecast, type Sample } from '../../../contract/terminals/history.ts';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../contract/units.ts';
import { withoutBursts, type Burst, type GridPoint } from './bursts.ts';

/** Shortest first: a fast leak shows in minutes, and a slow one needs hours. */
const WINDOW_MINUTES = { fast: 5, steady: 30, slow: 180, creeping: 1440 };
// Less growth than this, over a shorter time or in fewer steps, is someone opening a few tabs.
const MIN_RISE = 5;
const MIN_SPAN_MS = 2 * MINUTE_MS;
const MIN_STEPS = 4;
// Steady growth keeps close to its line, as a share of the rise, and nearly all of its changes go up.
const MAX_NOISE = 0.15;
const MIN_AGREEMENT = 0.85;
/** Terminals that are in use come a few at a time, as work needs them. Less than this of the room left says nothing of the rest. */
const MIN_SHARE_OF_ROOM = 0.1;
/** A fall by this share of the total is a restart or a clean-up, and not tabs closing. */
const RESTART_SHARE = 0.25;
/** The slopes between all pairs are compared, so the cost is this number's square. */
const GRID = 40;

interface Point {
  /** Time awake. */
  x: number;
  y: number;
  /** The part of `y` that is leaked or orphaned. */
  wasted: number;
  time: number;
}

export interface Trend extends Omit<Forecast, 'driver'> {
  /** The growth that it is based on, from sample to sample. A burst splits it in two. */
  spans: Span[];
  /** Over those spans. */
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
    const { grid, bursts } = withoutBursts(evenGrid(points, start, end));
    const slope = steadySlope(grid, end.x - start.x);
    if (slope === null) continue;
    const stretches = stretchesBetween(points, bursts);
    const rise = sum(stretches, ([first, last]) => last.y - first.y);
    const wasted = sum(stretches, ([first, last]) => last.wasted - first.wasted);
    const room = Math.max(0, pool.max - pool.used);
    const isOrdinaryUse = wasted < rise / 2;
    if (isOrdinaryUse && rise < room * MIN_SHARE_OF_ROOM) continue;
    return {
      ptys_per_hour: Number((slope * HOUR_MS).toFixed(1)),
      seconds_left: Math.round(room / slope / SECOND_MS),
      spans: stretches.map(([first, last]) => ({ start: first.time, end: last.time })),
      rise,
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
      run = [{ x: 0, y: 0, wasted: 0, time }];
    } else if (time - previous.time <= maxGap) {
      const y = last.y + totalOf(sample) - totalOf(previous);
      const wasted = last.wasted + wastedIn(sample) - wastedIn(previous);
      run.push({ x: last.x + time - previous.time, y, wasted, time });
    }
  }
  return run;
}

function wastedIn({ leaked, orphaned }: Sample): number {
  return leaked + orphaned;
}

/** The first and last point of each stretch that has no burst in it. */
function stretchesBetween(points: Point[], bursts: Burst[]): [Point, Point][] {
  const calm = points.filter(({ x }) => !bursts.some(({ from, to }) => x > from && x < to));
  const stretches = groupBy(calm, ({ x }) => bursts.filter(({ to }) => to <= x).length);
  return [...stretches.values()].map((stretch) => [stretch[0], stretch.at(-1) ?? stretch[0]]);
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

/** Resamples at even steps, so that a flurry of scans weighs no more than a few. */
function evenGrid(points: Point[], start: Point, end: Point): GridPoint[] {
  return Array.from({ length: GRID + 1 }, (_, step) => {
    const x = start.x + ((end.x - start.x) * step) / GRID;
    const before = points.findLast((point) => point.x <= x) ?? start;
    const after = points.find((point) => point.x > x) ?? end;
    return { x, y: before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x || 1) };
  });
}

/** Theil–Sen, the median of all pairwise slopes. */
function steadySlope(grid: GridPoint[], spanMs: number): number | null {
  const slopes = grid.flatMap((a, index) => grid.slice(index + 1).map((b) => (b.y - a.y) / (b.x - a.x)));
  const slope = median(slopes);
  const rise = slope * spanMs;
  const offsets = grid.map(({ x, y }) => y - slope * x);
  const centre = median(offsets);
  const noise = median(offsets.map((offset) => Math.abs(offset - centre)));
  const agreement = slopes.filter((each) => each > 0).length / slopes.filter((each) => each !== 0).length;
  return rise >= MIN_RISE && noise <= rise * MAX_NOISE && agreement >= MIN_AGREEMENT ? slope : null;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
