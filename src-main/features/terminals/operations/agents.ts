import * as z from 'zod';
import { planSchema, type Terms } from '../../../contract/remedies/plan.ts';
import { withLeftAlone } from '../../../contract/remedies/requests.ts';
import { resultOfNothing, resultSchema } from '../../../contract/remedies/result.ts';
import { usageSchema } from '../../../contract/terminals/usage.ts';
import { nothing, operation } from '../../../core/operations/operation.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { makePlan } from '../../../core/remedies/plan.ts';
import { assess } from '../assessment/closer-look.ts';
import { describeUsage } from '../findings/usage.ts';
import { releaseOfAgents } from '../release/of-agents.ts';
import { suggestedRelease } from '../release/release.ts';

// What an agent may ask about the pool. No person is there to confirm anything.

const WITHOUT_A_PERSON: Terms = { remedy: 'release', mode: 'unattended' };

/** The usage, and what `releaseAgents` would make of it. */
export const poolStatus = operation({
  surfaces: ['mcp'],
  request: nothing,
  response: z.object({
    usage: usageSchema,
    plan: planSchema,
    /** The PIDs of the processes that Honk runs inside. */
    callers: z.array(z.int()),
  }),
  async run(_request, { scanner }) {
    const assessment = await assess(await scanner.scan());
    const { tree } = assessment.ledger;
    const self = tree.get(process.pid);
    return {
      usage: describeUsage(assessment),
      plan: makePlan(assessment, releaseOfAgents({ isByName: false }, suggestedRelease), WITHOUT_A_PERSON),
      callers: self ? tree.ancestors(self).map(({ pid }) => pid) : [],
    };
  },
});

export const releaseAgents = operation({
  surfaces: ['mcp'],
  request: z.strictObject({
    pid: z
      .int32()
      .min(1)
      .optional()
      .describe('Only this agent, by the PID that status gives. Left out, every agent that is leaking.'),
  }),
  response: resultSchema,
  async run({ pid }, { scanner, route }) {
    const isByName = pid !== undefined;
    const remedy = releaseOfAgents({ isByName });
    const assessment = await assess(await scanner.scan());
    const plan = makePlan(assessment, remedy, {
      ...WITHOUT_A_PERSON,
      targets: isByName ? [{ pid }] : undefined,
    });
    if (plan.targets.length === 0) return resultOfNothing(plan);

    const { result } = await execute(scanner, { remedy, request: plan, route });
    return withLeftAlone(plan, result);
  },
});
