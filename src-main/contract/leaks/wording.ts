import { plural } from '../text/quantities.ts';
import { PERCENT } from '../units.ts';
import type { FindingGroup } from './finding-groups.ts';
import type { Action, FindingReport, Pool, ProcessReport } from './usage.ts';

export function poolPercent({ used, max }: Pool): number {
  return max === 0 ? PERCENT : (used / max) * PERCENT;
}

export function describePool(pool: Pool): string {
  return `${pool.used} of ${plural(pool.max, 'terminal')} in use`;
}

export function describeGroup({ lead, members, ptyCount }: FindingGroup): string {
  switch (lead.kind) {
    case 'leak':
      return `${lead.name} is holding ${plural(lead.leaked_count, 'unused terminal')}`;
    case 'idle_shells':
      return `${lead.name} is holding ${plural(lead.leaked_count + lead.idle_count, 'idle terminal')}`;
    case 'stale':
      return `${lead.name} is holding ${plural(ptyCount, 'terminal')}, many of them forgotten`;
    case 'orphan':
      return `${plural(members.length, `orphaned ${lead.name} process`)} ${members.length === 1 ? 'is' : 'are'} holding ${plural(ptyCount, 'terminal')}`;
  }
}

export function describeEffect({ frees, ends }: Pick<FindingReport, 'frees' | 'ends'>): string {
  const sessions = new Set(ends.map(({ pty }) => pty)).size;
  return `Frees ${plural(frees, 'PTY')}${sessions ? ` and hangs up ${plural(sessions, 'session')}` : '; no session ends with it'}.`;
}

const VERDICTS: Record<Action, string> = {
  clean: 'Safe to clean',
  manual: 'Left to you',
  never: 'Never ended',
};

export function describeVerdict(subject: ProcessReport | FindingReport): string {
  const verdict = `${VERDICTS[subject.action]}, since ${subject.action_reason}.`;
  return 'frees' in subject && subject.action !== 'never' ? `${verdict} ${describeEffect(subject)}` : verdict;
}
