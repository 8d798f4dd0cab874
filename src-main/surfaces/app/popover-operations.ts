import * as z from 'zod';
import type { LastHour } from '../../contract/app/popover.ts';
import { EVERYTHING, VIEWS } from '../../contract/monitor/findings.ts';
import { RANGES, runsOf, totalOf, type Chart } from '../../contract/terminals/history.ts';
import { nothing } from '../../core/operations/operation.ts';
import type { RequestsOn } from '../../core/operations/table.ts';
import { operationsFor } from './context.ts';
import { destinationOfFinding } from './destinations.ts';
import { glanceOf } from './glance.ts';

const define = operationsFor('popover');

/** All that the popover may ask. It can plan and apply nothing: a remedy is confirmed in the dashboard. */
export const POPOVER_OPERATIONS = {
  glance: define(nothing, (_request, { snapshot }) => glanceOf(snapshot())),
  lastHour: define(nothing, async (_request, { askMonitor }) =>
    lastHourOf(await askMonitor('chart', RANGES['1 hour'])),
  ),
  pause: define(z.boolean(), async (snoozed, { askMonitor }) => {
    await askMonitor('snooze', { key: EVERYTHING, snoozed });
  }),
  /** Takes the height of its content. The first of these shows the window. */
  fit: define(z.number().positive(), (height, { popover }) => popover.fit(height)),
  openDashboard: define(
    z.strictObject({ view: z.enum(VIEWS), finding: z.string().optional() }),
    ({ view, finding }, { popover, dashboard, snapshot }) => {
      popover.close();
      dashboard.open(finding === undefined ? { view } : destinationOfFinding(finding, snapshot(), view));
    },
  ),
};

declare module '../../contract/app/popover.ts' {
  interface PopoverRequests extends RequestsOn<'popover', typeof POPOVER_OPERATIONS> {}
}

function lastHourOf({ samples, gaps }: Chart): LastHour {
  const points = samples.map((sample) => ({ time: sample.time, total: totalOf(sample) }));
  const end = Date.now();
  return { start: end - RANGES['1 hour'], end, runs: runsOf(points, gaps) };
}
