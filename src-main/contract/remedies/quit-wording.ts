import { plural } from '../text/quantities.ts';
import type { Plan } from './plan.ts';
import type { Result } from './result.ts';

// Quitting a hung app is an ending like any other, but the person cares about their work and not about PTYs.

export function describeQuitEffect({ ends }: Plan): string {
  const warning = 'Anything that it has not saved may be lost, since it cannot ask you first.';
  const sessions = new Set(ends.map(({ pty }) => pty)).size;
  return sessions > 0
    ? `${warning} Quitting it also ends what runs in ${plural(sessions, 'terminal')}.`
    : warning;
}

export function describeQuitResult({ attempts: [attempt] }: Result): string {
  if (!attempt) return 'Nothing was done';
  return attempt.success ? `${attempt.name} has quit` : `${attempt.name} has not quit`;
}
