import type { Plan } from '../../../contract/remedies/plan.ts';
import { gentlestOffer, pidsFor } from '../../../contract/remedies/requests.ts';
import { groupFindings, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import { describeBlindSpots } from '../../../contract/terminals/headline.ts';
import { describePool, isAllClear, POOL_STATES } from '../../../contract/terminals/pool.ts';
import { countsOfMachine } from '../../../contract/terminals/states.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Offered, type Tool } from '../tool.ts';

const MAX_FINDINGS = 5;
const MAX_PROGRAMS = 5;
/** A command for a larger group would fill the reply, so the user is sent to `show` for it. */
const MAX_PIDS = 8;
const LEAVE_IT =
  'Do not end a process to make room: that may lose someone’s work, and is for the user to decide.';

type PoolStatus = Offered['poolStatus']['response'];

export const statusTool: Tool<PoolStatus> = {
  name: 'status',
  title: 'Terminal pool status',
  description:
    'Says how full the pool of pseudo-terminals (PTYs) is, who is leaking them, and what would free them. Call it when a shell or terminal cannot be opened. It needs no terminal, and changes nothing.',
  isReadOnly: true,

  present(status) {
    const { usage } = status;
    const groups = groupFindings(usage.suspected_leaks).toSorted((a, b) => b.ptyCount - a.ptyCount);
    const { shown, omitted } = firstFew(groups, MAX_FINDINGS);
    return {
      summary: [describeRoom(usage), describeLeaks(usage, groups.length)].join(' '),
      next: nextSteps(status, shown),
      data: {
        pool: { ...usage.pool, level: usage.pool_level },
        states: countsOfMachine(usage),
        findings: shown.map((group) => describeFinding(status, group)),
        findings_omitted: omitted,
        largest_holders: usage.programs
          .slice(0, MAX_PROGRAMS)
          .map(({ name, pty_count, leaked_count }) => ({ name: label(name), pty_count, leaked_count })),
        advice: usage.advice ?? undefined,
        warnings: usage.warnings,
      },
    };
  },
};

function describeRoom({ pool, pool_level: level }: Usage): string {
  if (level === 'ok') return `There is room for more terminals: ${describePool(pool)}.`;
  return `${POOL_STATES[level]}: ${describePool(pool)}.`;
}

function describeLeaks(usage: Usage, count: number): string {
  if (count > 0) return `Honk found ${plural(count, 'suspected leak')}.`;
  if (isAllClear(usage)) return 'No leaks found.';
  return `${describeBlindSpots(usage) ?? 'No leak explains it'}.`;
}

function describeFinding({ plan, callers }: PoolStatus, group: FindingGroup): Record<string, unknown> {
  const { lead, members, ptyCount } = group;
  return {
    pid: lead.pid,
    name: label(lead.name),
    command: label(lead.command_outline),
    place: label(lead.place),
    process_count: members.length,
    runs_this_server: members.some(({ pid }) => callers.includes(pid)),
    pty_count: ptyCount,
    reason: lead.reason,
    can_release: canRelease(plan, group),
    why_not: plan.skipped.find(({ pid }) => pid === lead.pid)?.reason,
    advice: lead.advice,
  };
}

function canRelease({ targets }: Plan, { lead }: FindingGroup): boolean {
  return targets.some(({ pid }) => pid === lead.pid);
}

function nextSteps({ usage, plan }: PoolStatus, groups: FindingGroup[]): string[] {
  const steps: string[] = [];
  if (plan.targets.length > 0) {
    steps.push(`Call the tool release. It frees up to ${plural(plan.frees, 'terminal')}, and ends nothing.`);
  }
  const beyondReach = groups.filter((group) => !canRelease(plan, group));
  steps.push(...beyondReach.map(stepForUser));
  const isUnexplained = groups.length === 0 && usage.pool_level !== 'ok';
  if (isUnexplained) {
    steps.push(
      'Close the terminals of your own that you no longer need, and pass the advice on to the user.',
    );
  }
  if (beyondReach.length > 0 || isUnexplained) steps.push(LEAVE_IT);
  return steps;
}

function stepForUser(group: FindingGroup): string {
  const cannot = `The tool release cannot help with PID ${group.lead.pid}; why_not has the cause.`;
  const command = commandForUser(group);
  if (!command) return `${cannot} Pass that and the advice on to the user.`;
  return `${cannot} Ask the user to open the Honk app, or to run this in a terminal that is already open: ${command}`;
}

/** The gentlest remedy that a person has. One that ends anything is suggested only as a plan. */
function commandForUser({ lead, members }: FindingGroup): string | null {
  const offer = gentlestOffer(lead);
  if (!offer) return null;
  const named = pidsFor(
    offer,
    members.map(({ pid }) => pid),
  );
  if (named.length > MAX_PIDS) return 'honk watchdog pty show';
  const pids = named.map((pid) => `--pid ${pid}`).join(' ');
  const route = offer.route === 'inspector' ? ' --route inspector' : '';
  if (offer.kind === 'release') return `honk watchdog pty release ${pids}${route}`;
  return `honk watchdog pty ${offer.kind === 'end' ? 'clean' : offer.kind} --plan ${pids}`;
}
