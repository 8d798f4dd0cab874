import { groupBy } from '../../../contract/collections.ts';
import type { Left } from '../../../contract/remedies/details.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import { describeRefusal } from '../../../core/remedies/refusals.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { commandFor, TERMINAL_REFUSALS } from '../remedies/refusals.ts';
import type { WhyLeft } from './job.ts';
import type { Selection } from './selection.ts';

/** The command has to stay one that a person can read. */
const MAX_SUGGESTED_SHARERS = 10;

interface Sharing {
  /** With its verb: "vim (PID 12) holds". */
  who: string;
  /** Why they cannot all be released along with it, as the end of that sentence. Empty when they can. */
  obstacle: string;
}

/** `them` stands for the PTYs, and `sharers` for the other processes that hold some. */
const REASONS: Record<WhyLeft, (them: string, sharers: Sharing) => string> = {
  shared: (them, sharers) => `${sharers.who} ${them} too${sharers.obstacle}`,
  fresh: (them) => `Honk has not seen ${them} unused for a whole second`,
  stdio: (them) => `the process has ${them} as stdin, stdout or stderr`,
  watched: (them) => `the process is watching ${them}`,
  paired: (them) => `the process holds both ends of ${them}, and has used them recently`,
  changed: (them) => `the process has closed or used ${them} since Honk looked`,
  unread: (them) => `the process has yet to read output from ${them}`,
  kept: (them) => `Honk needs ${them} in order to free the others safely`,
  failed: (them) => `Honk stopped before it reached ${them}`,
};

/** One entry for each cause. `refer` says how a reason speaks of so many PTYs. */
export function tallyLeft(
  assessment: Assessment,
  subject: ObservedProcess,
  { left, sharers }: Pick<Selection, 'left' | 'sharers'>,
  refer = (count: number): string => (count === 1 ? 'it' : 'them'),
): Left[] {
  return [...groupBy(left, (cause) => cause)].map(([cause, { length: count }]) => {
    const sharing = describeSharing(assessment, cause === 'shared' ? [...sharers] : []);
    const run = sharing.obstacle ? undefined : wayToFree(assessment, subject, cause, [...sharers]);
    return {
      count,
      what: plural(count, 'terminal'),
      reason: REASONS[cause](refer(count), sharing),
      ...(run && { run }),
    };
  });
}

/** One that cannot be released is the one to name. */
function describeSharing(assessment: Assessment, sharers: ObservedProcess[]): Sharing {
  const nameIt = (each: ObservedProcess): string => `${nameOf(assessment, each)} (PID ${each.pid})`;
  for (const sharer of sharers) {
    const why = whyNotReleasable(assessment, sharer);
    if (why) {
      return { who: `${nameIt(sharer)} holds`, obstacle: `, and Honk cannot free its terminals: ${why}` };
    }
  }
  const [first, ...others] = sharers;
  const named = first ? nameIt(first) : 'another process';
  return {
    who: others.length > 0 ? `${named} and ${others.length} more hold` : `${named} holds`,
    obstacle: '',
  };
}

/** As far as is known without a closer look, unless it has had one. */
function whyNotReleasable(assessment: Assessment, sharer: ObservedProcess): string | null {
  const protection = assessment.protectionOf(sharer, 'alters');
  if (protection && sharer.pid !== assessment.policy.self.pid) return describeRefusal(protection);
  if (sharer.state === 'stopped') return TERMINAL_REFUSALS.stopped();
  const obstacles = assessment.access.get(sharer)?.obstacles;
  return obstacles?.inspector ? obstacles.debugger : null;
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
