import * as z from 'zod';
import { processRefSchema } from '../../contract/processes/process-ref.ts';
import { planSchema, remedyRequestSchema, type Plan } from '../../contract/remedies/plan.ts';
import { lingerersOf } from '../../contract/remedies/requests.ts';
import { resultSchema, type Attempt, type Result } from '../../contract/remedies/result.ts';
import type { TaskOutcome } from '../../contract/tasks/tasks.ts';
import { remedyOfKind } from '../../features/terminals/remedies/catalog.ts';
import { withGentlerOffers } from '../../features/terminals/remedies/offers.ts';
import { execute } from '../remedies/executor.ts';
import { isRunning } from '../remedies/liveness.ts';
import type { Aftermath } from '../remedies/result-tracker.ts';
import { planSparingSnoozed } from '../remedies/sparing.ts';
import { operation } from './operation.ts';

/** A person looks at one result at a time, so only the latest is followed up. */
let latest: { aftermath: Aftermath; agreed: Plan } | null = null;

/** Says what a remedy would do, from a fresh scan. */
export const plan = operation({
  surfaces: ['cli', 'dashboard'],
  request: remedyRequestSchema,
  response: planSchema,
  async run(request, { scanner, monitor }) {
    const pids = request.targets?.map(({ pid }) => pid);
    const assessment = await scanner.scanToAct(pids, request.routes?.[0] === 'inspector');
    const known = {
      findings: monitor?.snapshot.usage?.suspected_leaks ?? [],
      snoozed: monitor?.snapshot.snoozed ?? {},
    };
    return withGentlerOffers(
      assessment,
      planSparingSnoozed(assessment, remedyOfKind(request.remedy), request, known),
    );
  },
});

/** Carries out a plan, as far as it still holds. */
export const apply = operation({
  surfaces: ['cli', 'dashboard'],
  /** `unseen` is for a caller that agreed beforehand, and so has nobody to ask again. */
  request: z.object({ plan: planSchema, unseen: z.boolean().optional() }),
  response: resultSchema,
  async run({ plan: agreed, unseen }, { scanner, route, monitor }) {
    if (agreed.whileHung) {
      for (const target of agreed.targets) {
        // One that has exited is not an app that came round. The plan says what became of it.
        if (await isRunning(scanner, target)) monitor?.hung.requireHung(target);
      }
    }
    const order = {
      remedy: remedyOfKind(agreed.remedy),
      request: agreed,
      route,
      sessionHost: { restartTask },
    };
    const { result, aftermath } = await execute(scanner, { ...order, shown: unseen ? undefined : agreed });
    const isUnfinished = lingerersOf(result.attempts).length > 0;
    latest = aftermath && isUnfinished ? { aftermath, agreed } : null;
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
    if (!latest?.aftermath.awaits(survivor)) return null;
    const { aftermath, agreed } = latest;
    const result = await aftermath.followUp();
    if (!result) return null;
    await monitor?.rescan();
    return withLeftAlone(agreed, result);
  },
});

/** The daemon loads this file too, and has no use for the host's protocol. */
async function restartTask(pid: number): Promise<TaskOutcome> {
  const client = await import('../../features/tasks/client/host-client.ts');
  return client.restartTask(pid);
}

/** What the plan left alone belongs in the result too. */
function withLeftAlone(agreed: Plan, result: Result): Result {
  const skipped = [...agreed.skipped, ...result.skipped];
  const attempts = result.attempts.map((attempt) => withLeftSessions(agreed, attempt));
  return { ...result, attempts, skipped, revised: result.revised && { ...result.revised, skipped } };
}

/** Only the sessions that the plan chose were looked at again. */
function withLeftSessions({ targets }: Plan, attempt: Attempt): Attempt {
  const { sessions, left = [] } = targets.find(({ pid }) => pid === attempt.pid) ?? {};
  return sessions ? { ...attempt, left: [...left, ...(attempt.left ?? [])] } : attempt;
}
