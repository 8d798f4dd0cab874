import type { Usage } from '../../../contract/terminals/usage.ts';
import type { TerminalCondition } from './events.ts';

/** The ratio alone would fire for a program that goes from one terminal to three. */
const UNUSUAL = { times: 2, more: 20 };
/** The episode lasts until half of that excess is gone, so that hovering at the limit alerts once. */
const STILL_HIGH = { times: 1.5, more: 10 };

/** Programs that own far more than they usually do. It is advice: no remedy looks at it. */
export function unusualConditions({ programs, suspected_leaks: findings }: Usage): TerminalCondition[] {
  return programs.flatMap(({ name, pty_count: count, usual_peak: usual }) => {
    if (usual === undefined) return [];
    const exceeds = ({ times, more }: typeof UNUSUAL): boolean =>
      count > times * usual && count >= usual + more;
    if (!exceeds(STILL_HIGH)) return [];
    // A finding has an alert of its own, which says more.
    const hasFinding = findings.some((finding) => finding.name === name);
    const isNews = exceeds(UNUSUAL) && !hasFinding;
    return {
      key: `unusual:${name}`,
      event: isNews ? { kind: 'unusual', facts: { name, count, usual } } : null,
    };
  });
}
