import { sum } from '../collections.ts';
import { plural } from '../text/quantities.ts';
import type { FindingGroup } from './finding-groups.ts';
import type { Action, FindingReport, ProcessReport, ProgramTotal } from './usage.ts';

const VERDICTS: Record<Action, string> = {
  clean: 'Safe to clean',
  manual: 'Ended only if you ask',
  never: 'Never ended',
};

type Effect = Pick<FindingReport, 'frees' | 'ends'>;

export function describeGroup({ lead, members, ptyCount }: FindingGroup): string {
  switch (lead.kind) {
    case 'leak': {
      const owners = members.filter(({ leaked_count: leaked }) => leaked > 0);
      const who = owners.length > 1 ? `${owners.length} ${lead.name} processes are` : `${lead.name} is`;
      const leaked = sum(owners, (each) => each.leaked_count);
      return leaked > 0 ? `${who} holding ${plural(leaked, 'unused terminal')}` : `${who} sharing a leak`;
    }
    case 'idle_shells':
      return `${lead.name} is holding ${plural(lead.leaked_count + lead.idle_count, 'idle terminal')}`;
    case 'stale':
      return `${lead.name} is holding ${plural(ptyCount, 'terminal')}, many of them forgotten`;
    case 'orphan': {
      const verb = members.length === 1 ? 'is' : 'are';
      return `${plural(members.length, `orphaned ${lead.name} process`)} ${verb} holding ${plural(ptyCount, 'terminal')}`;
    }
  }
}

/** "PID 12", or "3 processes, each": what goes between a group's name and its reason. */
export function describeMembers({ lead, members }: FindingGroup): string {
  return lead.kind === 'orphan' && members.length > 1
    ? `${members.length} processes, each`
    : `PID ${lead.pid}`;
}

export function describePlace({ lead, members }: FindingGroup): string {
  const others = new Set(members.map(({ place }) => place)).size - 1;
  return others > 0 ? `${lead.place}, and ${plural(others, 'other place')}` : lead.place;
}

export function describeVerdict(subject: ProcessReport | FindingReport, groupSize = 1): string {
  if (subject.is_suspended) {
    return `Remedies are suspended, since ${subject.action_reason}. Once it is fixed, any auto-kill or auto-release goes on at once.`;
  }
  const verdict = `${VERDICTS[subject.action]}, since ${subject.action_reason}.`;
  if (!('frees' in subject) || subject.action === 'never') return verdict;
  const whom = groupSize > 1 ? `all ${groupSize}` : 'it';
  return `${verdict} Ending ${whom} frees ${effectOf(subject)}.`;
}

/** In words that follow "frees". */
export function effectOf({ frees, ends }: Effect): string {
  // A terminal may still close its own PTY afterwards, which Honk cannot foresee.
  const freed = frees > 0 ? plural(frees, 'PTY') : 'no PTY by itself';
  const sessions = new Set(ends.map(({ pty }) => pty)).size;
  return sessions > 0 ? `${freed} and ends ${plural(sessions, 'session')}` : freed;
}

/** Compares a program's terminals with its usual peak, for the details of one of its processes. */
export function describeUsual({ name, pty_count: count, usual_peak: usual }: ProgramTotal): string {
  const now = `In all, ${name} owns ${plural(count, 'terminal')}`;
  if (usual === undefined) return `${now}. Its usual peak is known after three days of use without a leak.`;
  return `${now}; its usual peak is ${usual}.`;
}
