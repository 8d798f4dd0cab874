import { describeEffect } from '../../contract/leaks/wording.ts';
import type { Plan, RemedyRequest } from '../../contract/remedies/plan.ts';
import { forcePlan } from '../../contract/remedies/requests.ts';
import { describeResult } from '../../contract/remedies/wording.ts';
import { createScanner } from '../../leaks/scanner.ts';
import type { Contexts } from '../../operations/operation.ts';
import * as operations from '../../operations/remedies.ts';

export interface Prompt {
  title: string;
  lines: string[];
  /** A key that goes further, and what it then does. */
  offer?: { key: string; label: string; accept(): Promise<Prompt> };
}

/** Asks from a fresh scan, since the cache may be old. */
export async function askAbout(request: RemedyRequest): Promise<Prompt> {
  const context: Contexts['cli'] = { scanner: await createScanner(), route: 'observer' };
  return question(await operations.plan.run(request, context), context);
}

function question(plan: Plan, context: Contexts['cli']): Prompt {
  const { verb, past } = plan.manner;
  const [target] = plan.targets;
  if (!target) {
    return {
      title: `It cannot be ${past.toLowerCase()}`,
      lines: plan.skipped.map(({ reason }) => `That is because ${reason}.`),
    };
  }
  return {
    title: `${verb} ${target.name} (PID ${target.pid})?`,
    lines: [
      describeEffect(plan),
      target.command,
      ...plan.ends.map(({ pid, command }) => `  hangs up PID ${pid}: ${command}`),
    ],
    offer: { key: 'y', label: `${verb} it`, accept: () => carryOut(plan, context) },
  };
}

async function carryOut(plan: Plan, context: Contexts['cli']): Promise<Prompt> {
  const result = await operations.apply.run({ plan }, context);
  const force = forcePlan(plan, result);
  return {
    title: describeResult(result),
    lines: [
      ...result.attempts.map(({ name, pid, summary }) => `${name} (PID ${pid}) ${summary}.`),
      ...result.skipped.map(({ pid, reason }) => `PID ${pid} is left alone: ${reason}.`),
    ],
    offer: force ? { key: 'F', label: 'Force quit', accept: () => carryOut(force, context) } : undefined,
  };
}
