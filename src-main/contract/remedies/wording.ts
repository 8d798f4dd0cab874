import { groupBy } from '../collections.ts';
import { plural } from '../text/quantities.ts';
import type { Plan, Skipped } from './plan.ts';
import type { Result } from './result.ts';

export function describeResult({ manner, attempts, freed_ptys: freed }: Result): string {
  const done = attempts.filter(({ success }) => success).length;
  const failed = attempts.length - done;
  const achieved =
    done > 0
      ? `${manner.past} ${plural(done, 'process')} and freed ${plural(freed, 'PTY')}`
      : `Nothing was ${manner.past.toLowerCase()}`;
  if (failed === 0) return achieved;

  const verb = failed === 1 ? 'is' : 'are';
  const state = manner.endsProcesses ? 'still running' : 'as before';
  return `${achieved}; ${plural(failed, 'process')} ${verb} ${state}`;
}

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

/** Joins those that only one command can end together, as the entries of a group leak are. */
export function foldSkipped(skipped: Skipped[]): (Skipped & { others: number })[] {
  const alike = groupBy(skipped, (each) => each.run?.join(' ') ?? each);
  return [...alike.values()].map(([first, ...rest]) => ({ ...first, others: rest.length }));
}

/** Why a person who has said yes is asked again. */
export function describeChange({ manner, change }: Plan): string {
  return `Nothing was ${manner.past.toLowerCase()}, because something has changed: ${change}.`;
}
