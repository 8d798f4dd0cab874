import type { Release } from '../../../contract/remedies/details.ts';
import type { Plan } from '../../../contract/remedies/plan.ts';
import { gentlestOffer } from '../../../contract/remedies/requests.ts';
import { RELEASE_ROUTES } from '../../../contract/remedies/routes.ts';
import type { Offer } from '../../../contract/terminals/usage.ts';
import { refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { describeRefusal, whyForbidden } from '../../../core/remedies/refusals.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { fellowHeirsOf } from '../ledger/inheritance.ts';
import { suggestedRelease } from '../release/release.ts';
import { restart } from '../restart/restart.ts';
import { end } from './end.ts';
import type { TerminalRemedy } from './remedy.ts';

type Offered = Omit<TerminalRemedy, 'act'>;

/** The remedies for a finding, gentlest first. */
const REMEDIES: Offered[] = [suggestedRelease, restart, end];

/** What each remedy would do for one group of findings, if a person asked for it. */
export function offersFor(assessment: Assessment, members: ObservedProcess[]): Offer[] {
  const listed = REMEDIES.filter(({ concerns }) =>
    members.some((each) => concerns?.(assessment, each) ?? true),
  );
  const offers = listed.map(
    (remedy) =>
      (remedy === suggestedRelease && offerWithFellowHeirs(assessment, members)) ||
      offerOf(assessment, remedy, members),
  );
  return offers.toSpliced(-1, 0, ...offersToEndHelpers(assessment, members));
}

/** It comes before ending their host, which has live panes too, and whose end would free none of these. */
function offersToEndHelpers(assessment: Assessment, members: ObservedProcess[]): Offer[] {
  const helpers = members.flatMap((each) => assessment.findings.get(each)?.helpers ?? []);
  const endable = helpers.filter((each) => !whyForbidden(assessment, end, each, 'named'));
  return endable.length > 0 ? [{ ...offerOf(assessment, end, endable), targets: endable.map(refOf) }] : [];
}

function offerWithFellowHeirs(assessment: Assessment, members: ObservedProcess[]): Offer | null {
  const fellows = fellowHeirsOf(assessment, members);
  if (fellows.length === 0) return null;
  const offer = offerOf(assessment, suggestedRelease, [...members, ...fellows]);
  return offer.available ? { ...offer, targets: [...members, ...fellows].map(refOf) } : null;
}

/** Whoever is about to end a process, or is told that it is spared, should hear what would do instead. */
export function withGentlerOffers(assessment: Assessment, plan: Plan): Plan {
  if (plan.whileHung) return plan;
  function annotate<Entry extends { pid: number }>(entry: Entry): Entry {
    const subject = assessment.ledger.tree.get(entry.pid);
    const offer =
      subject &&
      assessment.findings.has(subject) &&
      gentlestOffer({ remedies: offersFor(assessment, [subject]) });
    return offer && offer.kind !== end.kind ? { ...entry, gentler: offer } : entry;
  }
  return { ...plan, targets: plan.targets.map(annotate), skipped: plan.skipped.map(annotate) };
}

function offerOf(assessment: Assessment, remedy: Offered, members: ObservedProcess[]): Offer {
  const { kind } = remedy;
  const protection = members.map((each) => whyForbidden(assessment, remedy, each, 'named')).find(Boolean);
  if (protection) return { kind, frees: 0, available: false, reason: describeRefusal(protection) };

  const request = { remedy: kind, mode: 'named' as const, routes: RELEASE_ROUTES };
  const { steps, refusals, consequences } = remedy.consider(assessment, members, request);
  const [step] = steps.values();
  const [refusal] = refusals.values();
  return {
    kind,
    frees: consequences.freed.size,
    available: step !== undefined,
    reason: step || !refusal ? null : describeRefusal(refusal, remedy),
    ...(!step && refusal?.run && { run: refusal.run }),
    ...(step && 'release' in step && wayOf(step.release)),
  };
}

function wayOf({ route, only_inherited, why_no_debugger, asks_for_password }: Release): Partial<Offer> {
  return { route, only_inherited, why_no_debugger, asks_for_password };
}
