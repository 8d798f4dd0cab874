import { createInterface } from 'node:readline/promises';
import type { NextStep } from '../../contract/cli/envelope.ts';
import { headline } from '../../contract/monitor/wording.ts';
import type { Mode, Plan } from '../../contract/remedies/plan.ts';
import { survivorsOf } from '../../contract/remedies/requests.ts';
import type { CleanFacts, Result } from '../../contract/remedies/result.ts';
import { describeResult } from '../../contract/remedies/wording.ts';
import { plural } from '../../contract/text/quantities.ts';
import { createScanner } from '../../leaks/scanner.ts';
import type { Contexts } from '../../operations/operation.ts';
import * as operations from '../../operations/remedies.ts';
import { usage } from '../../operations/usage.ts';
import { CommandError, EXIT, ptyStep, usageError, type CommandResult } from '../command-result.ts';
import type { OutputFlags } from '../definition.ts';
import { Page } from '../render/page.ts';
import { renderPlan, renderResult } from '../render/remedy.ts';

interface Flags extends OutputFlags {
  plan?: boolean;
  pid?: number[];
  force?: boolean;
  yes?: boolean;
  threshold?: number;
}

export async function run(flags: Flags): Promise<CommandResult> {
  const mode = modeOf(flags);
  const scanner = await createScanner({ threshold: flags.threshold });
  const { problem } = scanner.settings();
  if (problem) throw new CommandError(EXIT.prerequisite, 'bad_settings', `${problem}. Nothing was ended.`);

  const context: Contexts['cli'] = { scanner, route: flags.pid ? 'clean --pid' : 'clean' };
  const targets = flags.pid?.map((pid) => ({ pid }));
  const plan = await operations.plan.run({ remedy: 'end', mode, targets }, context);
  if (plan.targets.length + plan.skipped.length === 0) return reportNoFinding(plan, flags, context);
  if (flags.plan || plan.targets.length === 0) return reportPlan(plan, flags);

  if (!shouldAsk(flags)) {
    return reportResult(plan, await operations.apply.run({ plan, unseen: true }, context));
  }

  let question = plan;
  while (await confirm(question, flags)) {
    const result = await operations.apply.run({ plan: question }, context);
    if (!result.revised) return reportResult(question, result);
    question = result.revised;
  }
  return { code: 'cancelled', summary: 'Nothing was ended.' };
}

function modeOf({ pid, force }: Flags): Mode {
  if (pid) return force ? 'force' : 'named';
  if (force) throw usageError('--force needs --pid: SIGKILL goes only to a process that you name');
  return 'clean';
}

/** Plain `clean` skips findings as a matter of course. Skipping a process that was named is a failure. */
function refusesNamed({ mode, skipped }: Plan): boolean {
  return mode !== 'clean' && skipped.length > 0;
}

function reportPlan(plan: Plan, flags: Flags): CommandResult {
  const { targets, totals, skipped, frees, ends } = plan;
  const planned = { success: false, outcome: 'planned', summary: 'would be ended' };
  const killed = targets.map((target) => ({ ...target, ...planned }));
  const hasTargets = targets.length > 0;
  const summary = `Would end ${plural(targets.length, 'process')} and free ${plural(frees, 'PTY')}`;
  const code = flags.plan ? 'planned' : 'ok';
  return {
    code: refusesNamed(plan) ? 'refused' : code,
    summary: hasTargets ? summary : 'Nothing to clean',
    exitCode: refusesNamed(plan) ? EXIT.system : EXIT.ok,
    facts: {
      before: totals,
      after: totals,
      killed,
      freed_ptys: 0,
      skipped,
      frees,
      ends,
    } satisfies CleanFacts,
    next: hasTargets ? [ptyStep('Carry out this plan', 'clean', ...repeatFlags(flags))] : [],
    render: (page) => renderPlan(page, plan),
  };
}

/** "Nothing to clean" alone would sound like good news with the pool full, or from inside a sandbox. */
async function reportNoFinding(plan: Plan, flags: Flags, context: Contexts['cli']): Promise<CommandResult> {
  const report = reportPlan(plan, flags);
  const now = await usage.run(undefined, context);
  if (now.advice === null) return report;
  return {
    ...report,
    summary: `${report.summary}. ${headline(now)}`,
    render(page) {
      renderPlan(page, plan);
      page.text(`${headline(now)}. ${now.advice}`);
    },
  };
}

function reportResult(plan: Plan, result: Result): CommandResult {
  const { before, after, skipped, freed_ptys, attempts } = result;
  const ended = attempts.filter(({ success }) => success).length;
  const failed = refusesNamed(plan) || ended < plan.targets.length;
  return {
    code: failed ? 'incomplete' : 'ok',
    summary: describeResult(result),
    exitCode: failed ? EXIT.system : EXIT.ok,
    changed: ended > 0,
    facts: {
      before,
      after,
      skipped,
      freed_ptys,
      killed: attempts,
      frees: plan.frees,
      ends: plan.ends,
    } satisfies CleanFacts,
    next: stepsAfter(result),
    render: (page) => renderResult(page, result),
  };
}

function repeatFlags({ pid: pids = [], force, threshold }: Flags): string[] {
  return [
    ...pids.flatMap((pid) => ['--pid', String(pid)]),
    ...(force ? ['--force'] : []),
    ...(threshold ? ['--threshold', String(threshold)] : []),
  ];
}

function stepsAfter(result: Result): NextStep[] {
  const force = survivorsOf(result).map(({ name, pid }) =>
    ptyStep(`Force ${name} to quit, losing its unsaved work`, 'clean', '--pid', String(pid), '--force'),
  );
  return [...force, ptyStep('See what is left', 'show')];
}

function shouldAsk({ yes, json }: Flags): boolean {
  return !yes && !json && process.stdin.isTTY && process.stdout.isTTY;
}

async function confirm(plan: Plan, flags: Flags): Promise<boolean> {
  const page = new Page(process.stdout, flags);
  renderPlan(page, plan);
  page.blank();
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-C and Ctrl-D reject the question, and mean no.
  const answer = await prompt.question('Go ahead? [y/N] ').catch(() => '');
  prompt.close();
  page.blank();
  return /^y(es)?$/i.test(answer.trim());
}
