import * as z from 'zod';
import { stateCountsSchema } from '../leaks/usage.ts';
import { DAY_MS, HOUR_MS } from '../units.ts';

const WEEK_DAYS = 7;
export const RANGES = { '1 hour': HOUR_MS, '24 hours': DAY_MS, '7 days': WEEK_DAYS * DAY_MS };

/** Milliseconds since the epoch. */
const time = z.number();

const sampleSchema = stateCountsSchema.extend({ time, unattributed: z.number() });
export type Sample = z.infer<typeof sampleSchema>;

export const ownerSampleSchema = z.object({ time, ptys: z.number(), cpu: z.number(), memory: z.number() });
export type OwnerSample = z.infer<typeof ownerSampleSchema>;

export const chartSchema = z.object({
  samples: z.array(sampleSchema),
  /** The remedies that worked, oldest first. */
  marks: z.array(z.object({ time, label: z.string(), isGentle: z.boolean() })),
});
export type Chart = z.infer<typeof chartSchema>;

export const activitySchema = z.object({
  time,
  kind: z.enum(['alert', 'kill', 'hang']),
  title: z.string(),
  body: z.string(),
});
export type Activity = z.infer<typeof activitySchema>;

export const forecastSchema = z.object({
  ptys_per_hour: z.number(),
  seconds_left: z.number(),
  driver: z.string().nullable().describe('The program behind most of the growth'),
});
export type Forecast = z.infer<typeof forecastSchema>;

export function totalOf({ active, idle, orphaned, leaked, unattributed }: Sample): number {
  return active + idle + orphaned + leaked + unattributed;
}
