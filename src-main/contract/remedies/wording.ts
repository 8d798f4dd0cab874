import { sum } from '../collections.ts';
import { capitalised } from '../text/display-text.ts';
import { plural } from '../text/quantities.ts';
import type { Left } from './details.ts';
import type { Skipped, Verb } from './plan.ts';
import { sessionsOf, type Target } from './target.ts';

/** Time for a program to save and tidy up after a signal, while a person still waits willingly. */
export const GRACE_SECS = 3;

export const RESUME_LEAD = 'Once it has ended, this takes up the latest conversation again:';

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

interface Tally extends Pick<Verb, 'present' | 'past'> {
  /** Such as "2 processes". */
  what: string;
}

/** Clean all may release some processes and end others. */
export function tallyTargets(verb: Verb, targets: Target[]): Tally[] {
  const sessions = sum(targets, (target) => sessionsOf(target).length);
  if (sessions > 0) return [{ ...verb, what: plural(sessions, 'tmux session') }];
  const released = targets.filter((target) => 'release' in target).length;
  const others = targets.length - released;
  const noun = nounFor(targets);
  const tallies: Tally[] = [];
  if (released > 0) tallies.push({ present: 'Release', past: 'Released', what: plural(released, noun) });
  if (others > 0) tallies.push({ ...verb, what: plural(others, noun) });
  return tallies;
}

export function nounFor(targets: Target[]): string {
  if (targets.every((target) => 'app' in target)) return 'app';
  return targets.every((target) => 'task' in target) ? 'task' : 'process';
}

export function describeLeft({ count, what, reason }: Left): string {
  return `${capitalised(what)} ${count === 1 ? 'stays' : 'stay'}: ${reason}.`;
}
