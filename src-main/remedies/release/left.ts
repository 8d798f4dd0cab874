import { groupBy } from '../../contract/collections.ts';
import type { Left } from '../../contract/remedies/particulars.ts';
import { plural } from '../../contract/text/quantities.ts';

/** Why a leaked PTY stays with its process. `them` is "it" for one. */
const REASONS = {
  // Known from a scan.
  shared: (them: string) => `another process holds ${them} too`,
  fresh: (them: string) => `Honk has not seen ${them} unused for a whole second`,
  stdio: (them: string) => `the process has ${them} as stdin, stdout or stderr`,
  watched: (them: string) => `the process is watching ${them}`,
  paired: (them: string) => `the process holds both ends, and used ${them} recently`,
  // Known only from inside the process.
  changed: (them: string) => `the process has closed or used ${them} since Honk looked`,
  unread: (them: string) => `the process has yet to read output from ${them}`,
  kept: (them: string) => `the descriptors of the others now point at ${them}`,
  failed: (them: string) => `the release stopped short of ${them}`,
};
export type WhyLeft = keyof typeof REASONS;
export const WHY_LEFT = Object.keys(REASONS) as [WhyLeft, ...WhyLeft[]];

export function tallyLeft(causes: WhyLeft[]): Left[] {
  return [...groupBy(causes, (cause) => cause)].map(([cause, { length: count }]) => ({
    count,
    what: plural(count, 'PTY'),
    reason: REASONS[cause](count === 1 ? 'it' : 'them'),
  }));
}
