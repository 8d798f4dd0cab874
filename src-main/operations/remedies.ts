import * as z from 'zod';
import { planSchema, remedyRequestSchema } from '../contract/remedies/plan.ts';
import { resultSchema } from '../contract/remedies/result.ts';
import { remedyOfKind } from '../remedies/catalog.ts';
import { execute } from '../remedies/executor.ts';
import { makePlan } from '../remedies/plan.ts';
import { operation } from './operation.ts';

/** Says what a remedy would do, from a fresh scan. */
export const plan = operation({
  surfaces: ['cli', 'dashboard'],
  request: remedyRequestSchema,
  response: planSchema,
  run: async (request, { scanner }) => makePlan(await scanner.scan(), remedyOfKind(request.remedy), request),
});

/** Carries out a plan, as far as it still holds. */
export const apply = operation({
  surfaces: ['cli', 'dashboard'],
  request: z.object({ plan: planSchema }),
  response: resultSchema,
  async run(request, { scanner, route, monitor }) {
    const { remedy, whileHung, targets } = request.plan;
    if (whileHung) {
      for (const target of targets) monitor?.hung.requireHung(target);
    }
    const result = await execute(scanner, { ...request, remedy: remedyOfKind(remedy), route });
    await monitor?.rescan();
    return result;
  },
});
