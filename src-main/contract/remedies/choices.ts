import { groupFindings, type FindingGroup } from '../terminals/finding-groups.ts';
import type { ProcessReport, Usage } from '../terminals/usage.ts';
import type { RemedyRequest } from './plan.ts';
import { mayHaveForgottenSessions, requestFor } from './requests.ts';
import { labelOffer } from './wording.ts';

/** A button, a menu item or a key. */
export interface Choice {
  label: string;
  request: RemedyRequest;
  /** Why it is greyed out, or null. */
  obstacle: string | null;
  /** It ends something. */
  isGrave: boolean;
}

/** Gentlest first. */
export function choicesForFinding({ lead, members }: FindingGroup): Choice[] {
  return lead.remedies.map((offer) => ({
    label: labelOffer(offer),
    request: requestFor(offer.kind, members, offer),
    obstacle: offer.available ? null : offer.reason,
    isGrave: offer.kind !== 'release',
  }));
}

/** Gentlest first. Ending is for this process alone, though a release may need its whole group. */
export function choicesForProcess(
  { suspected_leaks: findings }: Pick<Usage, 'suspected_leaks'>,
  subject: ProcessReport,
): Choice[] {
  const group = groupFindings(findings).find(({ members }) => members.some(({ pid }) => pid === subject.pid));
  const gentler = group ? choicesForFinding(group).filter(({ request }) => request.remedy !== 'end') : [];
  const obstacle = subject.action === 'never' ? subject.action_reason : null;
  return [
    ...gentler,
    ...(mayHaveForgottenSessions(subject) ? [closeChoice(subject)] : []),
    { label: 'End…', request: requestFor('end', [subject]), obstacle, isGrave: true },
  ];
}

export function closeChoice(server: ProcessReport): Choice {
  const request = requestFor('close', [server]);
  return { label: 'Close forgotten tmux sessions…', request, obstacle: null, isGrave: true };
}

/** What every surface leads with. */
export function primaryChoice(choices: Choice[]): Choice | undefined {
  return choices.find(({ obstacle }) => obstacle === null);
}
