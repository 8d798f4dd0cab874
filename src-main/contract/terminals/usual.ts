import { plural } from '../text/quantities.ts';
import type { ProgramTotal } from './usage.ts';

/** Compares a program's terminals with its usual peak, for the details of one of its processes. */
export function describeUsual({ name, pty_count: count, usual_peak: usual }: ProgramTotal): string {
  const now = `In all, ${name} owns ${plural(count, 'terminal')}`;
  if (usual === undefined) return `${now}. Its usual peak is known after three days of use without a leak.`;
  return `${now}; its usual peak is ${usual}.`;
}
