import * as z from 'zod';
import { findingsIn, keysCoveredBy, ownKey } from '../../contract/monitor/findings.ts';
import { INITIAL_SNAPSHOT, type Snapshot } from '../../contract/monitor/snapshot.ts';
import { processRefSchema } from '../../contract/processes/process.ts';
import { planSchema, remedyRequestSchema, type Plan } from '../../contract/remedies/plan.ts';
import { stillExiting, withLeftAlone } from '../../contract/remedies/requests.ts';
import { resultSchema } from '../../contract/remedies/result.ts';
import { remedyOfKind } from '../feature.ts';
import { execute } from '../remedies/executor.ts';
import { makePlan, readFor } from '../remedies/plan.ts';
import type { ResultTracker } from '../remedies/result-tracker.ts';
import { operation } from './operation.ts';

/** A person looks at one result at a time, so only the latest is followed up. */
let latest: { tracker: ResultTracker; agreed: Plan } | null = null;

/** Says what a remedy would do, from a fresh scan. */
export const plan = operation({
  surfaces: ['cli', 'dashboard'],
  request: remedyRequestSchema,
  response: planSchema,
  async run(request, { scanner, features, monitor }) {
    const remedy = remedyOfKind(await features(), request.remedy);
    const view = await readFor(scanner, remedy, request, 'plan');
    const spared = snoozedProcesses(monitor?.snapshot ?? INITIAL_SNAPSHOT);
    const made = makePlan(view, remedy, request, (subject) => spared.has(ownKey(subject)));
    return remedy.advise?.(view, made) ?? made;
  },
});

/** Carries out a plan, as far as it still holds. */
export const apply = operation({
  surfaces: ['cli', 'dashboard'],
  /** `unseen` is for a caller that agreed beforehand, and so has nobody to ask again. */
  request: z.object({ plan: planSchema, unseen: z.boolean().optional() }),
  response: resultSchema,
  async run({ plan: agreed, unseen }, { scanner, route, features, monitor }) {
    await monitor?.recheck(agreed);
    const order = { remedy: remedyOfKind(await features(), agreed.remedy), request: agreed, route };
    const { result, tracker } = await execute(scanner, { ...order, shown: unseen ? undefined : agreed });
    const isUnfinished = stillExiting(result.attempts).length > 0;
    latest = tracker && isUnfinished ? { tracker, agreed } : null;
    await monitor?.rescan();
    return withLeftAlone(agreed, result);
  },
});

/** The latest result again, once a survivor of it has exited. Null while nothing has changed. */
export const followUp = operation({
  surfaces: ['cli', 'dashboard'],
  request: processRefSchema,
  response: resultSchema.nullable(),
  async run(survivor, { monitor }) {
    if (!latest?.tracker.awaits(survivor)) return null;
    const { tracker, agreed } = latest;
    const result = await tracker.followUp();
    if (!result) return null;
    await monitor?.rescan();
    return withLeftAlone(agreed, result);
  },
});

/** With the own key of each process whose finding is snoozed. */
function snoozedProcesses({ snoozed, sections }: Snapshot): Set<string> {
  return new Set(Object.keys(snoozed).flatMap((key) => keysCoveredBy(key, findingsIn(sections))));
}
