import * as z from 'zod';
import { processRefSchema } from '../../../contract/processes/process.ts';
import { chartSchema, ownerSampleSchema, RANGES } from '../../../contract/terminals/history.ts';
import { operation } from '../../../core/operations/operation.ts';
import { chartOf, gapsSince } from '../history/chart.ts';
import { TerminalWatch } from '../watch.ts';

export const chart = operation({
  surfaces: ['dashboard'],
  request: z.literal(Object.values<number>(RANGES)),
  response: chartSchema,
  run: async (span, { monitor }) => chartOf(monitor.find(TerminalWatch).history, span),
});

/** One process's last hour. */
export const trend = operation({
  surfaces: ['dashboard'],
  request: processRefSchema,
  response: z.object({ samples: z.array(ownerSampleSchema), gaps: chartSchema.shape.gaps }),
  async run(subject, { monitor }) {
    const { history } = monitor.find(TerminalWatch);
    const from = Date.now() - RANGES['1 hour'];
    return { samples: history.trendOf(subject, from), gaps: gapsSince(history, from, 0) };
  },
});
