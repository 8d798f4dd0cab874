import * as z from 'zod';
import { activitySchema, chartSchema, ownerSampleSchema, RANGES } from '../../contract/monitor/history.ts';
import { recapSchema } from '../../contract/monitor/recap.ts';
import { processRefSchema } from '../../contract/processes/process-ref.ts';
import { DAY_MS } from '../../contract/units.ts';
import { chartOf, gapsSince } from '../../features/terminals/history/chart.ts';
import { stateFile } from '../../system/paths.ts';
import { recentActivity } from '../monitor/history/activity.ts';
import { History } from '../monitor/history/history.ts';
import { recapOf } from '../monitor/history/recap.ts';
import { nothing, operation } from './operation.ts';

/** The longest that the app takes from its start to its first window. */
const LAUNCH_MS = 10_000;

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
  response: z.object({ samples: z.array(ownerSampleSchema), gaps: chartSchema.shape.gaps }),
  async run(subject, { monitor }) {
    const from = Date.now() - RANGES['1 hour'];
    return { samples: monitor.history.trendOf(subject, from), gaps: gapsSince(monitor.history, from, 0) };
  },
});

export const activity = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: z.array(activitySchema),
  run: async (_request, { monitor }) => recentActivity(monitor.history),
});

/** It reads the files, so no monitor need be running. */
export const history = operation({
  surfaces: ['cli', 'mcp'],
  request: z.strictObject({
    since_ms: z.int().positive().default(DAY_MS).describe('How far back to look, in milliseconds'),
  }),
  response: recapSchema,
  async run({ since_ms: span }) {
    const stored = new History(stateFile('history'), { mayRepair: false });
    const end = Date.now();
    try {
      return recapOf(stored, { start: end - span, end });
    } finally {
      stored.close();
    }
  },
});

export const noteWindowClosed = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: nothing,
  run: async (_request, { monitor }) => monitor.history.notes.keep('window closed', Date.now()),
});

/** From the last closing of the dashboard until it opened at this time. Before its first closing, a day. */
export const whileClosed = operation({
  surfaces: ['dashboard'],
  request: z.number(),
  response: z.object({ recap: recapSchema, wasOpenBefore: z.boolean() }),
  async run(openedAt, { monitor }) {
    const closedAt = monitor.history.notes.read('window closed', z.number());
    // A window that opens with the app must not report the app's own first scan.
    const isFirstWindow = (closedAt ?? 0) < performance.timeOrigin;
    const isWithApp = isFirstWindow && openedAt - performance.timeOrigin < LAUNCH_MS;
    const span = { start: closedAt ?? openedAt - DAY_MS, end: isWithApp ? performance.timeOrigin : openedAt };
    return { recap: recapOf(monitor.history, span), wasOpenBefore: closedAt !== undefined };
  },
});
