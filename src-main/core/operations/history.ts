import * as z from 'zod';
import { activitySchema, recapSchema } from '../../contract/monitor/history.ts';
import { DAY_MS } from '../../contract/units.ts';
import { recentActivity } from '../monitor/history/activity.ts';
import { withHistory } from '../monitor/history/history.ts';
import { recapOf } from '../monitor/history/recap.ts';
import { nothing, operation } from './operation.ts';

/** The longest that the app takes from its start to its first window. */
const LAUNCH_MS = 10_000;

export const activity = operation({
  surfaces: ['dashboard'],
  /** The most rows. */
  request: z.int().positive().optional(),
  response: z.array(activitySchema),
  run: async (limit, { monitor }) => recentActivity(monitor.history, { limit }),
});

/** It reads the files, so no monitor need be running. */
export const history = operation({
  surfaces: ['cli', 'mcp'],
  request: z.strictObject({
    since_ms: z.int().positive().default(DAY_MS).describe('How far back to look, in milliseconds'),
  }),
  response: recapSchema,
  async run({ since_ms: span }, { features }) {
    const all = await features();
    const end = Date.now();
    return withHistory((stored) => recapOf(stored, all, { start: end - span, end }));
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
  async run(openedAt, { monitor, features }) {
    const closedAt = monitor.history.notes.read('window closed', z.number());
    // A window that opens with the app must not report the app's own first scan.
    const isFirstWindow = (closedAt ?? 0) < performance.timeOrigin;
    const isWithApp = isFirstWindow && openedAt - performance.timeOrigin < LAUNCH_MS;
    const span = { start: closedAt ?? openedAt - DAY_MS, end: isWithApp ? performance.timeOrigin : openedAt };
    return { recap: recapOf(monitor.history, await features(), span), wasOpenBefore: closedAt !== undefined };
  },
});
