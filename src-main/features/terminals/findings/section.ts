import { sum } from '../../../contract/collections.ts';
import type { CleanAll, Finding, Health, Section } from '../../../contract/monitor/findings.ts';
import { refsOf } from '../../../contract/processes/process.ts';
import { choicesForFinding } from '../../../contract/remedies/choices.ts';
import { CLEAN_ALL } from '../../../contract/remedies/requests.ts';
import { describeOffers } from '../../../contract/remedies/wording.ts';
import { findingKey, groupFindings, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import { headline, worstGroup } from '../../../contract/terminals/headline.ts';
import { isAllClear } from '../../../contract/terminals/pool.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import {
  describeGroup,
  describeMembers,
  describePlace,
  describeVerdict,
} from '../../../contract/terminals/wording.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { KEYS_OF_POOL } from '../alerts/conditions.ts';

/** The dashboard has the rest. */
const MOST_AT_A_GLANCE = 3;

/** What only a monitor knows of a finding. */
export interface Handling {
  /** False for the key of one that is snoozed, or that auto-release is seeing to. */
  isHeeded(key: string): boolean;
  describeAutomation(group: FindingGroup): string | undefined;
}

const UNWATCHED: Handling = { isHeeded: () => true, describeAutomation: () => undefined };

export function sectionOf(usage: Usage | null, handling = UNWATCHED): Section {
  const section = { title: 'Terminals', view: 'terminals', noun: 'leak' } as const;
  if (!usage) return { ...section, findings: [], health: 'unknown' };

  const worstKey = worstGroup(usage)?.key;
  const groups = groupFindings(usage.suspected_leaks);
  return {
    ...section,
    findings: groups.map((group) => ({
      ...findingOf(group, group.key === worstKey),
      automatic: handling.describeAutomation(group),
    })),
    health: healthOfPool(usage, handling.isHeeded),
    mostAtAGlance: MOST_AT_A_GLANCE,
    whenEmpty: isAllClear(usage) ? 'No leaks found' : headline(usage),
    cleanAll: cleanAllOf(groups),
  };
}

/** It releases each lone agent that a debugger can, and ends what else is `clean`. */
function cleanAllOf(groups: FindingGroup[]): CleanAll | undefined {
  const toFree = groups.filter(isAgentToFree);
  const toEnd = groups.filter((group) => group.lead.action === 'clean' && !toFree.includes(group));
  if (toFree.length + toEnd.length === 0) return undefined;

  const endCount = sum(toEnd, ({ members }) => members.length);
  const effects = [
    endCount > 0 && `end ${plural(endCount, 'abandoned process')}`,
    toFree.length > 0 && `free the terminals of ${plural(toFree.length, 'agent')}`,
  ];
  return { request: CLEAN_ALL, effect: effects.filter(Boolean).join(', ') };
}

function isAgentToFree({ lead, members }: FindingGroup): boolean {
  const hasDebugger = lead.remedies.some(({ available, route }) => available && route === 'debugger');
  return lead.program === 'agent' && members.length === 1 && hasDebugger;
}

function findingOf(group: FindingGroup, isWorst: boolean): Finding {
  const { lead, members } = group;
  const leader = { pid: lead.pid, start_id: lead.start_id };
  const isHeir = lead.remedies.some((offer) => offer.only_inherited);
  const isLeaker = lead.kind !== 'orphan' && lead.pty_count > 0 && !isHeir;
  return {
    key: group.key,
    title: describeGroup(group),
    subject: { name: lead.name, aside: members.length === 1 ? `PID ${lead.pid}` : undefined },
    place: describePlace(group),
    notes: [
      `${lead.name} (${describeMembers(group)}) ${lead.reason}.`,
      ...describeOffers(lead.remedies),
      describeVerdict(lead, members.length),
      lead.advice,
    ],
    choices: choicesForFinding(group),
    details: { view: 'terminals', process: leader },
    snoozeKey: findingKey(lead),
    processes: refsOf(members),
    alertKeys: [findingKey(lead), ...(isWorst ? KEYS_OF_POOL : [])],
    reportOn: isLeaker ? leader : undefined,
  };
}

function healthOfPool(usage: Usage, isHeeded: (key: string) => boolean): Health {
  const level = usage.pool_level;
  if (level === 'critical' || level === 'full') return 'critical';
  const hasWorry = usage.suspected_leaks.map(findingKey).some(isHeeded) || usage.unread_processes.length > 0;
  return level === 'warning' || hasWorry ? 'attention' : 'ok';
}
