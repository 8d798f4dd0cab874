import { describeEffect } from '../../contract/leaks/wording.ts';
import type { Plan, RemedyRequest, Skipped } from '../../contract/remedies/plan.ts';
import { forcePlan } from '../../contract/remedies/requests.ts';
import type { Result } from '../../contract/remedies/result.ts';
import {
  describeChange,
  describeResult,
  describeSubject,
  warningsAbout,
} from '../../contract/remedies/wording.ts';
import { createScanner } from '../../leaks/scanner.ts';
import type { Contexts } from '../../operations/operation.ts';
import * as operations from '../../operations/remedies.ts';

export interface Prompt {
  title: string;
  lines: string[];
  /** A key that goes further, and what it then does. */
  offer?: { key: string; label: string; accept(): Promise<Prompt> };
  /** The prompt to show in its place once it is out of date, and null until then. */
  followUp?(): Promise<Prompt | null>;
}

/** Asks from a fresh scan, since the cache may be old. */
export async function askAbout(request: RemedyRequest): Promise<Prompt> {
  const context: Contexts['cli'] = { scanner: await createScanner(), route: 'observer' };
  return question(await operations.plan.run(request, context), context);
}

function question(plan: Plan, context: Contexts['cli']): Prompt {
  const { verb, past } = plan.manner;
  const [target] = plan.targets;
  if (!target) return { title: `Nothing was ${past.toLowerCase()}`, lines: plan.skipped.map(leftAlone) };

  const action = plan.mode === 'force' ? 'Force quit' : verb;
  const lines = [
    plan.change && describeChange(plan),
    target.place,
    ...warningsAbout(target),
    describeEffect(plan),
    ...plan.ends.map((session) => `  ${describeSubject(session)} ${session.fate}`),
    target.command,
  ];
  return {
    title: `${action} ${describeSubject(target)}?`,
    lines: lines.flatMap((line) => line || []),
    offer: { key: 'y', label: `${action} it`, accept: () => carryOut(plan, context) },
  };
}

async function carryOut(plan: Plan, context: Contexts['cli']): Promise<Prompt> {
  const result = await operations.apply.run({ plan }, context);
  return result.revised ? question(result.revised, context) : report(plan, result, context);
}

function report(plan: Plan, result: Result, context: Contexts['cli']): Prompt {
  const force = forcePlan(plan, result);
  const survivor = result.attempts.find(({ outcome }) => outcome === 'survived');
  return {
    title: describeResult(result),
    lines: [
      ...result.attempts.map((attempt) => `${describeSubject(attempt)} ${attempt.summary}.`),
      ...result.skipped.map(leftAlone),
    ],
    offer: force ? { key: 'F', label: 'Force quit', accept: () => carryOut(force, context) } : undefined,
    async followUp() {
      const later = survivor && (await operations.followUp.run(survivor, context));
      return later ? report(plan, later, context) : null;
    },
  };
}

function leftAlone(skipped: Skipped): string {
  return `${describeSubject(skipped)} is left alone: ${skipped.reason}.`;
}
