import type { NextStep } from '../../../contract/cli/envelope.ts';
import type { Mode, Plan } from '../../../contract/remedies/plan.ts';
import { survivorsOf } from '../../../contract/remedies/requests.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { carryingOnAfter } from '../../../contract/remedies/wording.ts';
import { ptyStep, usageError, type CommandResult } from '../command-result.ts';
import { runRemedy, type RemedyFlags } from '../remedy-command.ts';
import { gentlerSteps, pidFlags } from '../suggestions.ts';

interface Flags extends RemedyFlags {
  force?: boolean;
}

export function run(flags: Flags): Promise<CommandResult> {
  const request = { remedy: 'end', mode: modeOf(flags), targets: flags.pid?.map((pid) => ({ pid })) };
  return runRemedy(flags, {
    name: 'clean',
    request,
    ownFlags: flags.force ? ['--force'] : [],
    factsOf: (killed, { ends }) => ({ killed, ...(flags.plan && { would_kill: killed }), ends }),
    stepsAfter,
  });
}

function modeOf({ pid, force }: Flags): Mode {
  if (pid) return force ? 'force' : 'named';
  if (force) throw usageError('--force needs --pid: Honk forces only a process that you name');
  return 'clean';
}

function stepsAfter({ targets, skipped }: Plan, result?: Result): NextStep[] {
  const force = (result ? survivorsOf(result) : []).map(({ name, pid }) =>
    ptyStep(`Force ${name} to quit, losing its unsaved work`, 'clean', '--pid', String(pid), '--force'),
  );
  const stillThere = result ? skipped : [...targets, ...skipped];
  const candidates = stillThere.flatMap((each) => {
    const offer = 'gentler' in each && each.gentler;
    return offer ? [{ name: each.name ?? '', pids: [each.pid], offer }] : [];
  });
  return [...force, ...stepsForDescendants(result), ...gentlerSteps(candidates)];
}

function stepsForDescendants(result?: Result): NextStep[] {
  const pids = new Set(result?.attempts.flatMap(carryingOnAfter).map(({ pid }) => pid));
  if (pids.size === 0) return [];
  return [ptyStep('See what ending those too would do', 'clean', '--plan', ...pidFlags([...pids]))];
}
