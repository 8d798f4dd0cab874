import { findingsIn, type Destination, type Finding, type View } from '../../contract/monitor/findings.ts';
import type { Alert, Snapshot } from '../../contract/monitor/snapshot.ts';
import { primaryChoice } from '../../contract/remedies/choices.ts';
import type { RemedyRequest } from '../../contract/remedies/plan.ts';

/** For a finding that the tray or the popover has shown: the confirmation of its gentlest remedy, or else its details. */
export function destinationOfFinding(
  key: string,
  { sections }: Snapshot,
  view: View = 'overview',
): Destination {
  const finding = findingsIn(sections).find((each) => each.key === key);
  if (!finding) return { view };
  const confirm = gentlestRequest(finding);
  return confirm ? { view, confirm } : finding.details;
}

/** By the latest snapshot, since a notification may be clicked hours after it came. */
export function destinationOfAlert({ key, destination }: Alert, { sections }: Snapshot): Destination {
  const finding = findingsIn(sections).find(({ alertKeys }) => alertKeys?.includes(key));
  return destination ?? { view: 'overview', confirm: finding && gentlestRequest(finding) };
}

function gentlestRequest({ choices = [] }: Finding): RemedyRequest | undefined {
  return primaryChoice(choices)?.request;
}
