import * as z from 'zod';
import { limitChangeSchema, limitPlanSchema, limitResultSchema } from '../../../contract/terminals/limit.ts';
import { operation } from '../../../core/operations/operation.ts';
import { changeLimit } from '../limit/change.ts';
import { findLimitMachine } from '../limit/machine.ts';
import { planLimit } from '../limit/plan.ts';

/** Says what a change of the limit would run. */
export const limitPlan = operation({
  surfaces: ['cli', 'dashboard'],
  request: limitChangeSchema,
  response: limitPlanSchema,
  async run(change, { scanner }) {
    const machine = await findLimitMachine(scanner);
    return planLimit(change, await machine.read(), machine);
  },
});

/** Runs the command of a plan that was shown. It takes as long as a person takes at the password prompt. */
export const limitApply = operation({
  surfaces: ['cli', 'dashboard'],
  request: z.object({ change: limitChangeSchema, fingerprint: z.string() }),
  response: limitResultSchema,
  async run(agreed, { scanner, route, monitor }) {
    const self = { pid: process.pid, start_id: (await scanner.identify(process.pid)) ?? '' };
    const result = await changeLimit(agreed, await findLimitMachine(scanner), { route, self });
    await monitor?.rescan();
    return result;
  },
});
