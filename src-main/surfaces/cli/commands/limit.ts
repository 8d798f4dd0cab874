import {
  describePersistence,
  type Limit,
  type LimitChange,
  type LimitFacts,
  type LimitResult,
  type ReadyLimitPlan,
} from '../../../contract/terminals/limit.ts';
import { describePool } from '../../../contract/terminals/pool.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { higherLimit } from '../../../features/terminals/limit/higher-limit.ts';
import { findLimitMachine } from '../../../features/terminals/limit/machine.ts';
import { limitApply, limitPlan } from '../../../features/terminals/operations/limit.ts';
import { askToGoAhead, mayAsk } from '../ask.ts';
import { EXIT, ptyStep, usageError, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';
import { Page, type OutputFlags } from '../render/page.ts';

interface Flags extends OutputFlags {
  raise?: boolean;
  persist?: boolean;
  unpersist?: boolean;
  plan?: boolean;
  yes?: boolean;
}

const EXIT_CODES = {
  done: EXIT.ok,
  cancelled: EXIT.ok,
  needless: EXIT.ok,
  unavailable: EXIT.prerequisite,
  refused: EXIT.system,
  failed: EXIT.system,
  outdated: EXIT.system,
};

const FLAGS_OF: Record<LimitChange, string[]> = {
  raise: ['--raise'],
  persist: ['--persist'],
  raise_and_persist: ['--raise', '--persist'],
  unpersist: ['--unpersist'],
};

const UNDO = ptyStep('Stop keeping it after a reboot', 'limit', '--unpersist');

export async function run(flags: Flags): Promise<CommandResult> {
  const change = changeOf(flags);
  const context = await commandContext('limit');
  if (!change) {
    const machine = await findLimitMachine(context.scanner);
    return reportLimit(await machine.read());
  }

  const plan = await limitPlan.run(change, context);
  if (plan.status !== 'ready') {
    return { code: plan.status, summary: plan.reason, exitCode: EXIT_CODES[plan.status], facts: plan.limit };
  }
  if (flags.plan) return reportPlan(plan);

  // Nobody should type a password without having seen what for, and with --json stdout is taken.
  renderPlan(new Page(flags.json ? process.stderr : process.stdout, flags), plan);
  const isAgreed = !mayAsk(flags) || (await askToGoAhead());
  if (!isAgreed) return { code: 'cancelled', summary: 'Nothing was changed.' };
  return reportResult(plan, await limitApply.run(plan, context));
}

function changeOf({ raise, persist, unpersist, plan }: Flags): LimitChange | null {
  if (raise) return persist ? 'raise_and_persist' : 'raise';
  if (persist) return 'persist';
  if (unpersist) return 'unpersist';
  if (plan) throw usageError('--plan needs --raise, --persist or --unpersist');
  return null;
}

function reportLimit(limit: Limit): CommandResult {
  const higher = higherLimit(limit, process.platform);
  const canRaise = typeof higher === 'number';
  const summary = `The limit is ${limit.pool.max}, with ${limit.pool.used} taken`;
  return {
    code: 'ok',
    summary,
    facts: limit satisfies LimitFacts,
    next: [
      ...(canRaise ? [ptyStep(`Raise it to ${higher}`, 'limit', '--raise')] : []),
      ...(limit.persisted ? [UNDO] : []),
    ],
    render(page) {
      page.text(`${describePool(limit.pool)}.`);
      if (!canRaise) page.text(`${higher.obstacle}.`);
      page.text(describePersistence(limit));
    },
  };
}

function reportPlan(plan: ReadyLimitPlan): CommandResult {
  return {
    code: 'planned',
    summary: `Would ${plan.aim}`,
    facts: { ...plan.limit, command: plan.command } satisfies LimitFacts,
    next: [ptyStep('Carry out this plan', 'limit', ...FLAGS_OF[plan.change])],
    render: (page) => renderPlan(page, plan),
  };
}

function renderPlan(page: Page, { aim, note, command }: ReadyLimitPlan): void {
  page.text(`${page.style.bold(`${capitalised(aim)}.`)} ${note}`);
  page.text('The system asks for an administrator’s password, to run:');
  page.shellLine(command, 2);
}

function reportResult(
  plan: ReadyLimitPlan,
  { outcome, summary, changed, limit }: LimitResult,
): CommandResult {
  const keep = ptyStep('Keep it after a reboot', 'limit', '--persist');
  const isDone = outcome === 'done';
  const hasNextStep = isDone && plan.change !== 'unpersist' && limit.pool_limit === 'system';
  const step = plan.change === 'raise' ? keep : UNDO;
  return {
    code: isDone ? 'ok' : outcome,
    summary,
    changed,
    exitCode: EXIT_CODES[outcome],
    facts: { ...limit, command: plan.command, before: plan.limit } satisfies LimitFacts,
    next: hasNextStep ? [step] : [],
  };
}
