import type { Destination } from '../../contract/app/ipc.ts';
import type { Alert, Snapshot } from '../../contract/monitor/snapshot.ts';
import { worstGroup } from '../../contract/monitor/wording.ts';
import { choicesForFinding, primaryChoice } from '../../contract/remedies/choices.ts';
import { findingKey, groupFindings, type FindingGroup } from '../../contract/terminals/finding-groups.ts';

/** The confirmation of its gentlest remedy, if it has one. */
function destinationOfFinding(group: FindingGroup | undefined): Destination {
  return { view: 'overview', confirm: group && primaryChoice(choicesForFinding(group))?.request };
}

/** For a finding that the tray or the popover has shown. If it has gone since, there is nothing to confirm. */
export function destinationOfGroup(key: string, { usage }: Snapshot): Destination {
  const group = groupFindings(usage?.suspected_leaks ?? []).find((each) => each.key === key);
  const destination = destinationOfFinding(group);
  if (!group || destination.confirm) return destination;
  return { view: 'processes', process: { pid: group.lead.pid, start_id: group.lead.start_id } };
}

/** By the latest snapshot, since a notification may be clicked hours after it came. */
export function destinationOfAlert({ key, view, task }: Alert, { usage }: Snapshot): Destination {
  if (view || !usage) return { view: view ?? 'overview', task };
  const isAboutPool = key.startsWith('pool:') || key === 'forecast';
  if (isAboutPool) return destinationOfFinding(worstGroup(usage));
  return destinationOfFinding(
    groupFindings(usage.suspected_leaks).find(({ lead }) => findingKey(lead) === key),
  );
}
