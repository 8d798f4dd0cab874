import { plural } from '../text/quantities.ts';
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
