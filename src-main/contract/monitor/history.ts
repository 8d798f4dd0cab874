import * as z from 'zod';
import type { StateCounts } from '../leaks/usage.ts';

export const RANGES = { '1 hour': 3_600_000, '24 hours': 86_400_000, '7 days': 604_800_000 } as const;

/** All times here are milliseconds since the epoch. */
export interface Sample extends StateCounts {
  time: number;
  unattributed: number;
}

export interface OwnerSample {
  time: number;
  ptys: number;
  cpu: number;
  memory: number;
}

export interface Chart {
  samples: Sample[];
  kills: { time: number; name: string }[];
}

export interface Activity {
  time: number;
  kind: 'alert' | 'kill' | 'hang';
  title: string;
  body: string;
}

export const forecastSchema = z.object({
  ptys_per_hour: z.number(),
  seconds_left: z.number(),
  driver: z.string().nullable().describe('The program behind most of the growth'),
});
export type Forecast = z.infer<typeof forecastSchema>;

export function totalOf({ active, idle, orphaned, leaked, unattributed }: Sample): number {
  return active + idle + orphaned + leaked + unattributed;
}
