import type { Attempt, Ending } from './ending.ts';
import { groupFindings, type FindingGroup } from './finding-groups.ts';
import type { Forecast } from './history.ts';
import type { Action, Finding, Pool, PtyProcess, Usage } from './usage.ts';

export function plural(count: number, noun: string): string {
  const suffix = noun.endsWith('s') ? 'es' : 's';
  return `${count} ${noun}${count === 1 ? '' : suffix}`;
}

export function poolPercent({ used, max }: Pool): number {
  return max === 0 ? 100 : (used / max) * 100;
}

export function describeDuration(seconds: number): string {
  if (seconds < 90) return plural(Math.max(0, Math.round(seconds)), 'second');
  if (seconds < 90 * 60) return plural(Math.round(seconds / 60), 'minute');
  if (seconds < 48 * 3600) return plural(Math.round(seconds / 3600), 'hour');
  return plural(Math.round(seconds / 86_400), 'day');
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

/** The state of the machine in one sentence. */
export function headline(
  { suspected_leaks: findings, pool }: Usage,
  forecast: Forecast | null = null,
): string {
  const [worst] = groupFindings(findings).toSorted((a, b) => b.ptyCount - a.ptyCount);
  const state = worst ? describeGroup(worst) : `No leaks found; ${describePool(pool)}`;
  return forecast ? `${state}; the pool ${describeForecast(forecast)}` : state;
}

export function describeForecast({ seconds_left: left }: Forecast): string {
  return left === 0 ? 'has run out' : `runs out in about ${describeDuration(left)}`;
}

export function describeGrowth({ ptys_per_hour: rate, driver }: Forecast): string {
  const pace = rate >= 120 ? `${Math.round(rate / 60)} a minute` : `${rate} an hour`;
  return `Use is growing by ${pace}${driver ? `, mostly through ${driver}` : ''}`;
}

export function describeEnding({ killed, freed_ptys: freed }: Ending): string {
  const ended = killed.filter((attempt) => attempt.success).length;
  const left = killed.length - ended;
  const result = ended
    ? `Ended ${plural(ended, 'process')} and freed ${plural(freed, 'PTY')}`
    : 'Nothing was ended';
  return left ? `${result}; ${plural(left, 'process')} ${left === 1 ? 'is' : 'are'} still running` : result;
}

export function describeEffect({ frees, ends }: Pick<Finding, 'frees' | 'ends'>): string {
  const sessions = new Set(ends.map(({ pty }) => pty)).size;
  return `Frees ${plural(frees, 'PTY')}${sessions ? ` and hangs up ${plural(sessions, 'session')}` : '; no session ends with it'}.`;
}

const VERDICTS: Record<Action, string> = {
  clean: 'Safe to clean',
  manual: 'Left to you',
  never: 'Never ended',
};

export function describeVerdict(subject: PtyProcess | Finding): string {
  const verdict = `${VERDICTS[subject.action]}, since ${subject.action_reason}.`;
  return 'frees' in subject && subject.action !== 'never' ? `${verdict} ${describeEffect(subject)}` : verdict;
}

export function describeAttempt({ outcome, signal }: Pick<Attempt, 'outcome' | 'signal'>): string {
  if (outcome === 'denied') return 'could not be signalled; it may belong to another user';
  return outcome === 'survived' ? `is still running 3 s after ${signal}` : 'has ended';
}
