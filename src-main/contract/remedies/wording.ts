import { plural } from '../text/quantities.ts';
import type { Plan, Skipped, Target } from './plan.ts';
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
  const wasStopped = attempts.some(({ success, stopped }) => stopped && !success);
  const alive = wasStopped ? 'still there' : 'still running';
  const state = manner.endsProcesses ? alive : 'as before';
  return `${achieved}; ${plural(failed, 'process')} ${verb} ${state}`;
}

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

/** Why a person who has said yes is asked again. */
export function describeChange({ manner, change }: Plan): string {
  return `Nothing was ${manner.past.toLowerCase()}, because something has changed: ${change}.`;
}

/** What a person should know before saying yes to this target, as sentences. */
export function warningsAbout({ caution, risks = [] }: Pick<Target, 'caution' | 'risks'>): string[] {
  const clauses = caution ? [caution, ...risks] : risks;
  return clauses.map(sentence);
}

function sentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}
