import { plural } from '../text/quantities.ts';
import type { Attempt, Ending } from './ending.ts';

export function describeEnding({ killed, freed_ptys: freed }: Ending): string {
  const ended = killed.filter((attempt) => attempt.success).length;
  const left = killed.length - ended;
  const result = ended
    ? `Ended ${plural(ended, 'process')} and freed ${plural(freed, 'PTY')}`
    : 'Nothing was ended';
  return left ? `${result}; ${plural(left, 'process')} ${left === 1 ? 'is' : 'are'} still running` : result;
}

export function describeAttempt({ outcome, signal }: Pick<Attempt, 'outcome' | 'signal'>): string {
  if (outcome === 'denied') return 'could not be signalled; it may belong to another user';
  return outcome === 'survived' ? `is still running 3 s after ${signal}` : 'has ended';
}
