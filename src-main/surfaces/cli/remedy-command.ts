import { setTimeout as delay } from 'node:timers/promises';
import type { NextStep } from '../../contract/cli/envelope.ts';
import { describeIntent } from '../../contract/remedies/plan-wording.ts';
import type { Plan, RemedyRequest, Verb } from '../../contract/remedies/plan.ts';
import { resultOfNothing, type Attempt, type Result } from '../../contract/remedies/result.ts';
import { describeResult, describeSubject } from '../../contract/remedies/wording.ts';
import { headline } from '../../contract/terminals/headline.ts';
import { plural } from '../../contract/text/quantities.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import { remedyOfKind } from '../../core/feature.ts';
import type { Contexts } from '../../core/operations/operation.ts';
import * as operations from '../../core/operations/remedies.ts';
import { usage } from '../../features/terminals/operations/usage.ts';
import { EXIT, ptyStep, type CommandResult } from './command-result.ts';
import { commandContext } from './context.ts';
import { applyOrAsk, asPlanned, refuseIfSettingsBroken } from './go-ahead.ts';
import { ITEM, Page, type OutputFlags } from './render/page.ts';
import { renderPlan, renderResult } from './render/remedy.ts';
import { pidFlags } from './suggestions.ts';

/** Time to save a document or two. */
const QUIT_WAIT_MINUTES = 2;
/** Quick enough that the app seems to come straight back. */
const FOLLOW_UP_MS = 250;
const FROM_OUTSIDE = 'Run this in a terminal outside it, or use the app.';

export interface RemedyFlags extends OutputFlags {
  plan?: boolean;
  pid?: number[];
  yes?: boolean;
  threshold?: number;
}

/** What sets one remedy's command apart from the others. */
export interface RemedyCommand {
  /** The word after `honk watchdog pty`. */
  name: string;
  request: RemedyRequest;
  /** The flags of its own that repeat this run. */
  ownFlags?: string[];
  /** What it calls the attempts in its facts. */
  factsOf(attempts: Attempt[], plan: Plan): Record<string, unknown>;
  /** Sentences for a person, under the result. */
  remarksOn?(result: Result): string[];
  /** What is worth running next. `result` is missing when nothing was attempted. */
  stepsAfter?(plan: Plan, result?: Result): NextStep[];
}

/** Plans, asks when there is someone to ask, applies and reports. */
export async function runRemedy(flags: RemedyFlags, command: RemedyCommand): Promise<CommandResult> {
  const route = flags.pid ? `${command.name} --pid` : command.name;
  const context = await commandContext(route, { threshold: flags.threshold });
  const nothingDone = describeNothing(remedyOfKind(await context.features(), command.request.remedy).verb);
  refuseIfSettingsBroken(context, nothingDone);

  const plan = await operations.plan.run(command.request, context);
  if (plan.targets.length + plan.skipped.length === 0) return reportNoFinding(command, plan, flags, context);
  if (flags.plan || plan.targets.length === 0) return reportPlan(command, plan, flags);

  const done = await applyOrAsk(plan, flags, context, (page, shown) =>
    renderPlan(page, shown, verbOf(command)),
  );
  if (!done) return { code: 'cancelled', summary: nothingDone };
  return reportResult(command, done.plan, await waitForApps(done.result, flags, context));
}

/** What a command does, where its name is not the word for that. */
const VERBS: Record<string, string> = { release: 'free', clean: 'end' };

function verbOf({ name }: RemedyCommand): string {
  return VERBS[name] ?? name;
}

function describeNothing({ past }: Verb): string {
  return `Nothing was ${past.toLowerCase()}.`;
}

/** An app that is asking about unsaved work is reopened only if we are still here when it quits. */
async function waitForApps(first: Result, flags: RemedyFlags, context: Contexts['cli']): Promise<Result> {
  const waitingIn = ({ attempts }: Result): Attempt | undefined =>
    attempts.find(({ outcome }) => outcome === 'waiting');
  let result = first;
  let app = waitingIn(result);
  if (app && !flags.json) {
    const limit = plural(QUIT_WAIT_MINUTES, 'minute');
    new Page(process.stdout, flags).text(`${describeSubject(app)} ${app.summary}. Waiting up to ${limit}…`);
  }
  const deadline = performance.now() + QUIT_WAIT_MINUTES * MINUTE_MS;
  while (app && performance.now() < deadline) {
    await delay(FOLLOW_UP_MS);
    result = (await operations.followUp.run(app, context)) ?? result;
    app = waitingIn(result);
  }
  return result;
}

/** With no `--pid`, findings are skipped as a matter of course. Skipping what was named is a failure. */
function refusesNamed({ mode, skipped }: Plan, attempts: Attempt[]): boolean {
  const leavesSession = attempts.some((attempt) => 'sessions' in attempt && attempt.left.length > 0);
  return (mode !== 'clean' && skipped.length > 0) || leavesSession;
}

function reportPlan(command: RemedyCommand, plan: Plan, flags: RemedyFlags): CommandResult {
  const { targets, skipped, frees, verb } = plan;
  const attempts = asPlanned(plan);
  const hasTargets = targets.length > 0;
  const atMost = verb.endsProcesses ? '' : 'up to ';
  const summary = `Would ${describeIntent(plan)}, which frees ${atMost}${plural(frees, 'terminal')}`;
  const code = flags.plan ? 'planned' : 'ok';
  const isRefused = refusesNamed(plan, attempts);
  const sameFlags = [...repeatFlags(flags), ...(command.ownFlags ?? [])];
  const carryOut = ptyStep('Carry out this plan', command.name, ...sameFlags);
  return {
    code: isRefused ? 'refused' : code,
    summary: hasTargets ? summary : `Nothing to ${verbOf(command)}`,
    exitCode: isRefused ? EXIT.system : EXIT.ok,
    facts: factsOf(command, plan, { ...resultOfNothing(plan), attempts }),
    next: [...(hasTargets ? [carryOut] : []), ...(command.stepsAfter?.(plan) ?? [])],
    render(page) {
      renderPlan(page, plan, verbOf(command));
      if (isRefused && skipped.some(({ kind }) => kind === 'runsHonk')) page.text(FROM_OUTSIDE, ITEM);
    },
  };
}

/** "Nothing to clean" alone would sound like good news with the pool full, or from inside a sandbox. */
async function reportNoFinding(
  command: RemedyCommand,
  plan: Plan,
  flags: RemedyFlags,
  context: Contexts['cli'],
): Promise<CommandResult> {
  const report = reportPlan(command, plan, flags);
  const now = await usage.run(undefined, context);
  if (now.advice === null) return report;
  return {
    ...report,
    summary: `${report.summary}. ${headline(now)}`,
    render(page) {
      renderPlan(page, plan, verbOf(command));
      page.text(`${headline(now)}. ${now.advice}`);
    },
  };
}

function reportResult(command: RemedyCommand, plan: Plan, result: Result): CommandResult {
  const { freed_ptys, attempts } = result;
  const done = attempts.filter(({ success }) => success).length;
  const cancelled = attempts.filter(({ outcome }) => outcome === 'cancelled').length;
  const failed = refusesNamed(plan, attempts) || done + cancelled < plan.targets.length;
  const code = cancelled > 0 && done === 0 ? 'cancelled' : 'ok';
  return {
    code: failed ? 'incomplete' : code,
    summary: describeResult(result),
    exitCode: failed ? EXIT.system : EXIT.ok,
    changed: done > 0 || freed_ptys > 0,
    facts: factsOf(command, plan, result),
    next: [...(command.stepsAfter?.(plan, result) ?? []), ptyStep('See what is left', 'show')],
    render(page) {
      renderResult(page, result);
      for (const remark of command.remarksOn?.(result) ?? []) page.text(page.style.dim(remark));
    },
  };
}

function factsOf(command: RemedyCommand, plan: Plan, result: Result): Record<string, unknown> {
  const { before, after, freed_ptys, attempts } = result;
  const skipped = result.skipped.map(({ kind: _kind, ...published }) => published);
  return { before, after, freed_ptys, skipped, frees: plan.frees, ...command.factsOf(attempts, plan) };
}

function repeatFlags({ pid: pids = [], threshold }: RemedyFlags): string[] {
  return [...pidFlags(pids), ...(threshold ? ['--threshold', String(threshold)] : [])];
}
