import type { NextStep } from '../../contract/cli/envelope.ts';
import { groupBy } from '../../contract/collections.ts';
import { pidsFor } from '../../contract/remedies/requests.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import type { Offer } from '../../contract/terminals/usage.ts';
import { plural } from '../../contract/text/quantities.ts';
import { ptyStep } from './command-result.ts';

/** Any more would push the findings off the screen. */
export const MAX_SUGGESTIONS = 3;

/** One process or one group, with the gentlest remedy that is available for it. */
export interface Candidate {
  name: string;
  pids: number[];
  offer: Offer;
}

/** The commands for the remedies that are gentler than ending. */
export function gentlerSteps(candidates: Candidate[]): NextStep[] {
  const gentler = candidates.filter(({ offer }) => offer.kind !== 'end');
  // Findings that share a leak have one remedy.
  const alike = groupBy(
    gentler,
    ({ offer, pids }) => `${offer.kind} ${pidsFor(offer, pids).toSorted((a, b) => a - b)}`,
  );
  const distinct = [...alike.values()].map(([first]) => first);
  return distinct.slice(0, MAX_SUGGESTIONS).map((candidate) => {
    const { kind, frees, route } = candidate.offer;
    const whom = describeWhom(candidate);
    const summary =
      kind === 'release'
        ? `Free up to ${plural(frees, 'terminal')} from ${whom}, which keeps running`
        : `Restart ${whom}`;
    const routeFlags = route === 'inspector' ? ['--route', route] : [];
    return ptyStep(summary, kind, ...pidFlags(pidsFor(candidate.offer, candidate.pids)), ...routeFlags);
  });
}

export function describeWhom({ name, pids }: Omit<Candidate, 'offer'>): string {
  const [pid = 0, ...others] = pids;
  return others.length > 0 ? `the ${name} group` : describeSubject({ name, pid });
}

export function pidFlags(pids: number[]): string[] {
  return pids.flatMap((pid) => ['--pid', String(pid)]);
}
