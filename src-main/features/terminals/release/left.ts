import { groupBy } from '../../../contract/collections.ts';
import type { Left } from '../../../contract/remedies/details.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { commandFor } from '../remedies/refusals.ts';
import type { WhyLeft } from './job.ts';
import type { Selection } from './selection.ts';

/** The command has to stay one that a person can read. */
const MAX_SUGGESTED_SHARERS = 10;

/** `them` stands for the PTYs, and `sharers` for the other processes that hold some. */
const REASONS: Record<WhyLeft, (them: string, sharers: string) => string> = {
  shared: (them, sharers) => `${sharers} ${them} too`,
  fresh: (them) => `Honk has not seen ${them} unused for a whole second`,
  stdio: (them) => `the process has ${them} as stdin, stdout or stderr`,
  watched: (them) => `the process is watching ${them}`,
  paired: (them) => `the process holds both ends of ${them}, and has used them recently`,
  changed: (them) => `the process has closed or used ${them} since Honk looked`,
  unread: (them) => `the process has yet to read output from ${them}`,
  kept: () => 'a debugger has to leave one of each kind',
  failed: (them) => `the release stopped short of ${them}`,
};

/** One entry for each cause. `refer` says how a reason speaks of so many PTYs. */
export function tallyLeft(
  assessment: Assessment,
  subject: ObservedProcess,
  { left, sharers }: Pick<Selection, 'left' | 'sharers'>,
  refer = (count: number): string => (count === 1 ? 'it' : 'them'),
): Left[] {
  return [...groupBy(left, (cause) => cause)].map(([cause, { length: count }]) => {
    const run = wayToFree(assessment, subject, cause, [...sharers]);
    const reason = REASONS[cause](refer(count), whoHolds(assessment, [...sharers]));
    return { count, what: plural(count, 'PTY'), reason, ...(run && { run }) };
  });
}

function whoHolds(assessment: Assessment, [first, ...others]: ObservedProcess[]): string {
  const named = first ? `${nameOf(assessment, first)} (PID ${first.pid})` : 'another process';
  return others.length > 0 ? `${named} and ${others.length} more hold` : `${named} holds`;
}

function wayToFree(
  { access }: Assessment,
  subject: ObservedProcess,
  cause: WhyLeft,
  sharers: ObservedProcess[],
): string[] | undefined {
  if (cause === 'shared' && sharers.length <= MAX_SUGGESTED_SHARERS) {
    return commandFor('release', [subject, ...sharers]);
  }
  if (cause !== 'unread') return undefined;
  // Both lose that output, so each is suggested as a plan, which says so.
  const hasInspector = access.get(subject)?.obstacles.inspector === null;
  const command = hasInspector
    ? [...commandFor('release', [subject]), '--route', 'inspector']
    : commandFor('clean', [subject]);
  return [...command, '--plan'];
}
