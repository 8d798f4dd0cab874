import * as z from 'zod';
import { forecastSchema } from './history.ts';
import { processSchema, usageSchema } from './usage.ts';

export const cacheSchema = usageSchema.extend({
  version: z.literal(1),
  timestamp: z.iso.datetime(),
  scan_number: z.int(),
  scan_interval: z.int(),
  forecast: forecastSchema.nullable(),
  processes: z.array(processSchema.extend({ first_seen: z.iso.datetime(), last_seen: z.iso.datetime() })),
});
export type Cache = z.infer<typeof cacheSchema>;
