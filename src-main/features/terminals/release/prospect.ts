import { groupBy } from '../../../contract/collections.ts';
import type { ReleaseRoute } from '../../../contract/remedies/details.ts';
import type { Descriptor } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Pty } from '../ledger/ledger.ts';
import type { WhyLeft } from './job.ts';
import type { Selection } from './selection.ts';

/** What a route can be expected to make of a selection. */
export interface Prospect {
  route: ReleaseRoute;
  givesUp: Pty[];
  /** The rest of the selection, each with its cause. */
  stays: Map<Pty, WhyLeft>;
  /** This route has just left all that there is to take, so only a change inside the process would help. */
  setbacks: WhyLeft[] | null;
}

export function prospectOf({ leftBehind }: Assessment, { takes }: Selection, route: ReleaseRoute): Prospect {
  const justLeft = new Map<Pty, WhyLeft>();
  for (const pty of takes.keys()) {
    const earlier = leftBehind.get(pty.id);
    if (earlier?.route === route && earlier.cause !== 'kept') justLeft.set(pty, earlier.cause);
  }
  const withoutThose = divide(takes, justLeft, route);
  if (justLeft.size === 0 || withoutThose.givesUp.length > 0) return { ...withoutThose, setbacks: null };
  // Whoever asks for it all the same is hoping for that change.
  return { ...divide(takes, new Map(), route), setbacks: [...justLeft.values()] };
}

function divide(
  takes: Selection['takes'],
  known: Map<Pty, WhyLeft>,
  route: ReleaseRoute,
): Omit<Prospect, 'setbacks'> {
  const stays = new Map(known);
  const candidates = [...takes].filter(([pty]) => !known.has(pty));
  if (route === 'debugger') for (const pty of keepersAmong(candidates)) stays.set(pty, 'kept');
  return { route, givesUp: [...takes.keys()].filter((pty) => !stays.has(pty)), stays };
}

/** One of each kind, as the debugger will choose. From inside it may tell more kinds apart, but never fewer. */
function keepersAmong(candidates: [Pty, Descriptor[]][]): Pty[] {
  const keptAlready = candidates.filter(([pty]) => pty.isKept);
  const inOrder = candidates.toSorted(([a], [b]) => indexOf(a) - indexOf(b));
  const kinds = groupBy([...keptAlready, ...inOrder], ([, descriptors]) => endsOf(descriptors));
  const firstOfEach = [...kinds.values()].map(([first]) => first);
  return [...keptAlready, ...firstOfEach].map(([pty]) => pty);
}

function endsOf(descriptors: Descriptor[]): string {
  return [...new Set(descriptors.map(({ end }) => end))].toSorted().join();
}

export function indexOf({ path }: Pty): number {
  return Number(/\d+$/.exec(path)?.[0]);
}
