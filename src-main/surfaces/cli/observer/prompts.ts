import { describePids, foldAlike } from '../../../contract/remedies/folding.ts';
import {
  describeChange,
  describeGentlerWay,
  describeConsent,
  describePlanEffect,
  describeQuestion,
  describeSession,
  notesOnTarget,
  sessionsToList,
  warningsAbout,
} from '../../../contract/remedies/plan-wording.ts';
import type { Plan, RemedyRequest, Skipped } from '../../../contract/remedies/plan.ts';
import { forcePlan, stillExiting } from '../../../contract/remedies/requests.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { gentlerOf, resumeOf, sessionsOf, type Target } from '../../../contract/remedies/target.ts';
import {
  describeForce,
  describeResult,
  describeSubject,
  notesOnAttempt,
  RESUME_LEAD,
} from '../../../contract/remedies/wording.ts';
import type { ProcessReport } from '../../../contract/terminals/usage.ts';
import { displayCommand, errorMessage } from '../../../contract/text/display-text.ts';
import type { Contexts } from '../../../core/operations/operation.ts';
import * as operations from '../../../core/operations/remedies.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { commandContext } from '../context.ts';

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
  const context = await commandContext('observer');
  return question(await operations.plan.run(request, context), context);
}

function question(plan: Plan, context: Contexts['cli']): Prompt {
  const [target] = plan.targets;
  if (!target) return { title: describeQuestion(plan), lines: plan.skipped.map(leftAlone) };

  const gentler = gentlerOf(target);
  const lines = [
    plan.change && describeChange(plan),
    target.place,
    ...warningsAbout(target),
    ...notesOnTarget(target),
    gentler && describeGentlerWay(gentler),
    describePlanEffect(plan),
    ...foldAlike(sessionsToList(plan), ({ fate }) => fate).map(
      (copies) => `  ${copies[0].name} (${describePids(copies)}) ${copies[0].fate}`,
    ),
    ...sessionsOf(target).map((session) => `  ${session.name}: ${describeSession(session)}`),
    ...resumeLines(target),
    target.command,
  ];
  return {
    title: describeQuestion(plan, describeSubject),
    lines: lines.flatMap((line) => line || []),
    offer: { key: 'y', label: describeConsent(plan), accept: () => carryOut(plan, context) },
  };
}

/** The command as it is shown, or the one that was given when the process cannot be read any more. */
export async function readCommand(subject: ProcessReport): Promise<string> {
  try {
    const { tree } = await (await createScanner()).scan();
    const live = tree.get(subject.pid);
    return live?.startId === subject.start_id ? displayCommand(live.argv) : subject.command;
  } catch (error) {
    return `${subject.command} (the rest could not be read: ${errorMessage(error)})`;
  }
}

function resumeLines(target: Target): string[] {
  const resume = resumeOf(target);
  return resume ? [RESUME_LEAD, `  ${resume.line}`] : [];
}

async function carryOut(plan: Plan, context: Contexts['cli']): Promise<Prompt> {
  const result = await operations.apply.run({ plan }, context);
  return result.revised ? question(result.revised, context) : report(plan, result, context);
}

function report(plan: Plan, result: Result, context: Contexts['cli']): Prompt {
  const force = forcePlan(plan, result);
  const [survivor] = stillExiting(result.attempts);
  return {
    title: describeResult(result),
    lines: [
      ...result.attempts.flatMap((attempt) => [
        `${describeSubject(attempt)} ${attempt.summary}.`,
        ...notesOnAttempt(attempt),
        ...resumeLines(attempt),
      ]),
      ...result.skipped.map(leftAlone),
      ...(force ? [describeForce(force)] : []),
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
