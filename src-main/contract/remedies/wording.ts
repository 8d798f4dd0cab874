import { sum } from '../collections.ts';
import { capitalised } from '../text/display-text.ts';
import { plural } from '../text/quantities.ts';
import type { Left } from './details.ts';
import type { Manner, Skipped, Target } from './plan.ts';

export const RESUME_LEAD = 'Once it has ended, this takes up the latest conversation again:';

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

export interface Deed extends Pick<Manner, 'verb' | 'past'> {
  /** Such as "2 processes". */
  what: string;
}

/** Clean all may release some processes and end others. */
export function countDeeds(manner: Manner, targets: Target[]): Deed[] {
  const sessions = sum(targets, (target) => target.sessions?.length ?? 0);
  if (sessions > 0) return [{ ...manner, what: plural(sessions, 'tmux session') }];
  const released = targets.filter(({ release }) => release).length;
  const others = targets.length - released;
  const noun = nounFor(targets);
  const deeds: Deed[] = [];
  if (released > 0) deeds.push({ verb: 'Release', past: 'Released', what: plural(released, noun) });
  if (others > 0) deeds.push({ ...manner, what: plural(others, noun) });
  return deeds;
}

function nounFor(targets: Target[]): string {
  if (targets.every(({ app }) => app)) return 'app';
  return targets.every(({ task }) => task) ? 'task' : 'process';
}

export function describeLeft({ count, what, reason }: Left): string {
  return `${capitalised(what)} ${count === 1 ? 'stays' : 'stay'}: ${reason}.`;
}
