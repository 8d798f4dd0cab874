import * as z from 'zod';
import { groupBy, type NonEmpty } from '../collections.ts';
import { spanSchema, type Span } from '../monitor/history.ts';
import { DAY_MS, HOUR_MS } from '../units.ts';
import { stateCountsSchema } from './usage.ts';

const WEEK_DAYS = 7;
export const RANGES = { '1 hour': HOUR_MS, '24 hours': DAY_MS, '7 days': WEEK_DAYS * DAY_MS };

/** The owners that each sample has. With the thinning, this keeps the history under 50 MB. */
export const MAX_OWNERS = 25;

/** Milliseconds since the epoch. */
const time = z.number();

const sampleSchema = stateCountsSchema.extend({ time, unattributed: z.number() });
export type Sample = z.infer<typeof sampleSchema>;

export const ownerSampleSchema = z.object({ time, ptys: z.number(), cpu: z.number(), memory: z.number() });
export type OwnerSample = z.infer<typeof ownerSampleSchema>;

export const chartSchema = z.object({
  samples: z.array(sampleSchema),
  /** Where nothing was measured, between two of the samples: Honk was off, or the machine asleep. */
  gaps: z.array(spanSchema),
  /** The remedies that worked, oldest first. */
  marks: z.array(z.object({ time, label: z.string(), isGentle: z.boolean() })),
});
export type Chart = z.infer<typeof chartSchema>;

export const forecastSchema = z.object({
  ptys_per_hour: z.number(),
  seconds_left: z.number(),
  driver: z.string().nullable().describe('The program behind most of the growth'),
});
export type Forecast = z.infer<typeof forecastSchema>;

export function totalOf({ active, idle, orphaned, leaked, unattributed }: Sample): number {
  return active + idle + orphaned + leaked + unattributed;
}

/** The runs of points between the gaps. A chart joins the points of one run, and no two runs. */
export function runsOf<Point extends { time: number }>(points: Point[], gaps: Span[]): NonEmpty<Point>[] {
  const gapsBefore = (point: Point): number => gaps.filter(({ start }) => start < point.time).length;
  return [...groupBy(points, gapsBefore).values()];
}
