import { sum, type NonEmpty } from '../collections.ts';
import { plural } from '../text/quantities.ts';
import type { FindingGroup } from './finding-groups.ts';
import type { Action, FindingReport, ProcessReport, ProgramTotal } from './usage.ts';

const VERDICTS: Record<Action, string> = {
  clean: 'It is safe to end',
  manual: 'Honk will not end it unless you ask',
  never: 'Honk will never end it',
};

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
      return `${plural(members.length, `unreachable ${lead.name} process`)} ${verb} holding ${plural(ptyCount, 'terminal')}`;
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
  return describePlaces([lead, ...members]);
}

/** The place of the first, and how many others there are. Empty when the first has none. */
export function describePlaces(processes: NonEmpty<{ place?: string }>): string {
  const [{ place: first = '' }] = processes;
  const others = new Set(processes.map(({ place }) => place)).size - 1;
  return first && others > 0 ? `${first}, and ${plural(others, 'other place')}` : first;
}

export function describeVerdict(subject: ProcessReport | FindingReport, groupSize = 1): string {
  if (subject.is_suspended) {
    return `Honk frees and ends nothing for now, since ${subject.action_reason}. Once it is fixed, what Honk does by itself goes on at once.`;
  }
  const verdict = `${VERDICTS[subject.action]}, since ${subject.action_reason}.`;
  if (!('frees' in subject) || subject.action === 'never') return verdict;
  const whom = groupSize > 1 ? `all ${groupSize}` : 'it';
  return `${verdict} Ending ${whom} would free ${describeFreed(subject.frees)}${describeOthersEnded(subject)}.`;
}

/** In words that follow "frees". A terminal may still close its own PTY afterwards, which Honk cannot foresee. */
export function describeFreed(count: number): string {
  return count > 0 ? plural(count, 'terminal') : 'no terminal right away';
}

function describeOthersEnded({ pid, ends }: FindingReport): string {
  const others = ends.filter((each) => each.pid !== pid).length;
  return others > 0 ? `, and end ${plural(others, 'other process')} too` : '';
}

/** Compares a program's terminals with its usual peak, for the details of one of its processes. */
export function describeUsual({ name, pty_count: count, usual_peak: usual }: ProgramTotal): string {
  const now = `In all, ${name} holds ${plural(count, 'terminal')}`;
  if (usual === undefined) return `${now}. Its usual peak is known after three days of use without a leak.`;
  return `${now}; its usual peak is ${usual}.`;
}
