import type { NextStep } from '../../../../contract/cli/envelope.ts';
import type { Holder } from '../../../../contract/leftovers/leftovers.ts';
import { leftoverStep } from '../../../../contract/leftovers/next-commands.ts';
import { END_LEFTOVERS } from '../../../../contract/leftovers/requests.ts';
import { describeIntent } from '../../../../contract/remedies/plan-wording.ts';
import type { Mode, Plan, Wanted } from '../../../../contract/remedies/plan.ts';
import { asShown, survivorsOf } from '../../../../contract/remedies/requests.ts';
import type { Attempt, Result } from '../../../../contract/remedies/result.ts';
import { processesOf } from '../../../../contract/remedies/target.ts';
import { describeResult, successorsOf } from '../../../../contract/remedies/wording.ts';
import * as operations from '../../../../core/operations/remedies.ts';
import { EXIT, usageError, type CommandResult } from '../../command-result.ts';
import { commandContext } from '../../context.ts';
import { applyOrAsk, asPlanned, refuseIfSettingsBroken } from '../../go-ahead.ts';
import type { OutputFlags, Page } from '../../render/page.ts';
import { renderEnding, renderEndingPlan } from '../../render/trees.ts';
import { pidFlags } from '../../suggestions.ts';
import { describeAbsent, describeOthers, isNaming, namingFlags, readNamed, type Naming } from './named.ts';

interface Flags extends OutputFlags, Naming {
  all?: boolean;
  plan?: boolean;
  yes?: boolean;
  force?: boolean;
}

/** What the ports that were named come to, before any plan. */
interface Ports {
  holders: Holder[];
  /** A sentence for each that is free, or that no leftover has. */
  remarks: string[];
}

const NOTHING_DONE = 'Nothing was ended.';

export async function run(flags: Flags): Promise<CommandResult> {
  const mode = modeOf(flags);
  const context = await commandContext(routeOf(flags));
  refuseIfSettingsBroken(context, NOTHING_DONE);

  const byPort = { port: flags.port };
  const { holders = [] } = flags.port ? await readNamed(byPort, context) : {};
  const ports = { holders, remarks: [...describeOthers(holders), ...describeAbsent(byPort, holders)] };
  const targets = isNaming(flags) ? targetsOf(flags, holders) : undefined;
  const plan = await operations.plan.run({ remedy: END_LEFTOVERS, mode, targets }, context);
  if (flags.plan || plan.targets.length === 0) return reportPlan(plan, ports, flags);

  const done = await applyOrAsk(plan, flags, context, renderEndingPlan);
  return done ? reportResult(done.plan, done.result, ports) : { code: 'cancelled', summary: NOTHING_DONE };
}

function modeOf(flags: Flags): Mode {
  if (isNaming(flags)) return flags.force ? 'force' : 'named';
  if (flags.force) throw usageError('--force needs --pid or --port: Honk forces only what you name');
  return flags.all ? 'all' : 'clean';
}

function routeOf({ pid, port, all }: Flags): string {
  return ['leftovers clean', pid && '--pid', port && '--port', all && '--all'].filter(Boolean).join(' ');
}

/** A port's holder that is no leftover is asked about too, so that the plan lists it as left alone. */
function targetsOf({ pid = [] }: Flags, holders: Holder[]): Wanted[] {
  const listeners = holders.flatMap(({ process }) => (process ? asShown(process) : []));
  return [...pid.map((each) => ({ pid: each })), ...listeners];
}

function refusesNamed({ mode, skipped }: Plan, { holders }: Ports): boolean {
  const wasNamed = mode === 'named' || mode === 'force';
  return wasNamed && (skipped.length > 0 || holders.some(({ root }) => root === null));
}

function reportPlan(plan: Plan, ports: Ports, flags: Flags): CommandResult {
  const isRefused = refusesNamed(plan, ports);
  const hasTargets = plan.targets.length > 0;
  const sameFlags = [
    ...namingFlags(flags),
    ...(flags.all ? ['--all'] : []),
    ...(flags.force ? ['--force'] : []),
  ];
  const code = flags.plan ? 'planned' : 'ok';
  return {
    code: isRefused ? 'refused' : code,
    summary: [hasTargets ? `Would ${describeIntent(plan)}` : 'Nothing to end', ...ports.remarks].join('. '),
    exitCode: isRefused ? EXIT.system : EXIT.ok,
    facts: factsOf({ attempts: asPlanned(plan), skipped: plan.skipped }),
    next: hasTargets
      ? [leftoverStep('Carry out this plan', 'clean', ...sameFlags)]
      : [...stepsForPorts(plan, ports), ...stepsForRest(plan)],
    render(page) {
      renderEndingPlan(page, withoutPortHolders(plan, ports));
      renderRemarks(page, ports);
    },
  };
}

function reportResult(plan: Plan, result: Result, ports: Ports): CommandResult {
  const done = result.attempts.filter(({ success }) => success).length;
  const hasFailed = refusesNamed(plan, ports) || done < plan.targets.length;
  return {
    code: hasFailed ? 'incomplete' : 'ok',
    summary: [describeResult(result), ...ports.remarks].join('. '),
    exitCode: hasFailed ? EXIT.system : EXIT.ok,
    changed: done > 0 || Boolean(result.freed_bytes),
    facts: factsOf(result),
    next: [...stepsToForce(result), ...stepsToSuccessors(result), ...stepsForRest(plan)],
    render(page) {
      renderEnding(page, withoutPortHolders(result, ports));
      renderRemarks(page, ports);
    },
  };
}

/** The remarks name them, and their ports too. */
function withoutPortHolders<Report extends Pick<Plan, 'skipped'>>(
  report: Report,
  { holders }: Ports,
): Report {
  const pids = holders.flatMap(({ root, process }) => (root === null && process ? process.pid : []));
  return { ...report, skipped: report.skipped.filter(({ pid }) => !pids.includes(pid)) };
}

function renderRemarks(page: Page, { remarks }: Ports): void {
  for (const remark of remarks) page.text(`${remark}.`);
}

function factsOf(
  result: Pick<Result, 'attempts' | 'skipped' | 'freed_ports' | 'freed_bytes'>,
): CommandResult['facts'] {
  const { attempts, skipped, freed_ports = [], freed_bytes = 0 } = result;
  const pidsOf = (attempt: Attempt): number[] => processesOf(attempt).map(({ pid }) => pid);
  return {
    ended: attempts.map((attempt) => ({ ...attempt, pids: pidsOf(attempt) })),
    skipped: skipped.map(({ kind: _kind, ...published }) => published),
    freed_ports,
    freed_bytes,
  };
}

function stepsToForce(result: Result): NextStep[] {
  const survivors = survivorsOf(result).flatMap((each) => ('members' in each ? (each.survivors ?? []) : []));
  if (survivors.length === 0) return [];
  const flags = pidFlags(survivors.map(({ pid }) => pid));
  return [leftoverStep('Force what is left to quit, losing its unsaved work', 'clean', ...flags, '--force')];
}

function stepsForPorts({ skipped }: Plan, { holders }: Ports): NextStep[] {
  const listeners = skipped.filter(({ pid }) =>
    holders.some(({ process, root }) => !root && process?.pid === pid),
  );
  return listeners.flatMap(({ run }) =>
    run ? { run, summary: 'If you know that it is not needed, end that one process' } : [],
  );
}

function stepsToSuccessors({ attempts }: Result): NextStep[] {
  const pids = new Set(attempts.flatMap(successorsOf).map(({ pid }) => pid));
  return pids.size > 0 ? [leftoverStep('End what has started since', 'clean', ...pidFlags([...pids]))] : [];
}

function stepsForRest({ mode, skipped }: Plan): NextStep[] {
  return mode === 'clean' && skipped.length > 0
    ? [leftoverStep('See the rest, and how to end them', 'show')]
    : [];
}
