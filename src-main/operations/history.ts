import * as z from 'zod';
import { activitySchema, chartSchema, ownerSampleSchema, RANGES } from '../contract/monitor/history.ts';
import { processRefSchema } from '../contract/processes/process-ref.ts';
import { recentActivity } from '../monitor/history/activity.ts';
import { chartOf } from '../monitor/history/chart.ts';
import { nothing, operation } from './operation.ts';

export const chart = operation({
  surfaces: ['dashboard'],
  request: z.literal(Object.values<number>(RANGES)),
  response: chartSchema,
  run: async (span, { monitor }) => chartOf(monitor.history, span),
});

/** One process's last hour. */
export const trend = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: z.array(ownerSampleSchema),
  run: async (subject, { monitor }) => monitor.history.trendOf(subject, Date.now() - RANGES['1 hour']),
});

export const activity = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: z.array(activitySchema),
  run: (_request, { scanner, monitor }) => recentActivity(monitor.history, scanner),
});
