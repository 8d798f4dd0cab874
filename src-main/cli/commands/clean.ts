import { createInterface } from 'node:readline/promises';
import type { NextStep } from '../../contract/cli/envelope.ts';
import type { CleanFacts, Ending, EndMode, Plan } from '../../contract/remedies/ending.ts';
import { forceCandidates } from '../../contract/remedies/requests.ts';
import { describeEnding } from '../../contract/remedies/wording.ts';
import { plural } from '../../contract/text/quantities.ts';
import type { Assessment } from '../../leaks/assessment.ts';
import { createScanner } from '../../leaks/scanner.ts';
import { planClean, planEnding } from '../../remedies/plan.ts';
import { terminate, totalsOf } from '../../remedies/terminate.ts';
import { CommandError, EXIT, ptyStep, usageError, type CommandResult } from '../command-result.ts';
import type { OutputFlags } from '../definition.ts';
import { renderEnding, renderPlan } from '../render/ending.ts';
import { Page } from '../render/page.ts';

interface Flags extends OutputFlags {
  plan?: boolean;
  pid?: number[];
  force?: boolean;
  yes?: boolean;
  threshold?: number;
}

export async function run(flags: Flags): Promise<CommandResult> {
  if (flags.force && !flags.pid)
    throw usageError('--force needs --pid: SIGKILL goes only to a process that you name');
  const mode: EndMode = flags.force ? 'force' : flags.pid ? 'named' : 'clean';
  const scanner = await createScanner({ threshold: flags.threshold });
  const assessment = await scanner.scan();
  const { problem } = assessment.context;
  if (problem) throw new CommandError(EXIT.prerequisite, 'bad_settings', `${problem}. Nothing was ended.`);

  const plan = flags.pid
    ? planEnding(assessment, { mode, targets: flags.pid.map((pid) => ({ pid })) })
    : planClean(assessment);
  const namedRefused = mode !== 'clean' && plan.skipped.length > 0;
  if (flags.plan || plan.targets.length === 0) return planOutcome(assessment, plan, namedRefused, flags);
  if (shouldAsk(flags) && !(await confirm(plan, flags)))
    return { code: 'cancelled', summary: 'Nothing was ended.' };

  const result = await terminate(
    scanner,
    { mode, targets: plan.targets },
    flags.pid ? 'clean --pid' : 'clean',
  );
  const ending = { ...result, skipped: [...plan.skipped, ...result.skipped] };
  const failed = namedRefused || result.skipped.length > 0 || result.killed.some(({ success }) => !success);
  return {
    code: failed ? 'incomplete' : 'ok',
    summary: describeEnding(ending),
    exitCode: failed ? EXIT.system : EXIT.ok,
    changed: ending.killed.some(({ success }) => success),
    facts: { ...ending, frees: plan.frees, ends: plan.ends } satisfies CleanFacts,
    next: stepsAfter(ending),
    render: (page) => renderEnding(page, ending),
  };
}

function planOutcome(assessment: Assessment, plan: Plan, refused: boolean, flags: Flags): CommandResult {
  const { targets, ...rest } = plan;
  const totals = totalsOf(assessment);
  const killed = targets.map((target) => ({ ...target, success: false, outcome: 'planned' as const }));
  const sameFlags = [
    ...(flags.pid ?? []).flatMap((pid) => ['--pid', String(pid)]),
    ...(flags.force ? ['--force'] : []),
    ...(flags.threshold ? ['--threshold', String(flags.threshold)] : []),
  ];
  return {
    code: refused ? 'refused' : flags.plan ? 'planned' : 'ok',
    summary: targets.length
      ? `Would end ${plural(targets.length, 'process')} and free ${plural(plan.frees, 'PTY')}`
      : 'Nothing to clean',
    exitCode: refused ? EXIT.system : EXIT.ok,
    facts: { before: totals, after: totals, killed, freed_ptys: 0, ...rest } satisfies CleanFacts,
    next: targets.length > 0 ? [ptyStep('Carry out this plan', 'clean', ...sameFlags)] : [],
    render: (page) => renderPlan(page, plan),
  };
}

function stepsAfter(ending: Ending): NextStep[] {
  const force = forceCandidates(ending).map(({ name, pid }) =>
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
