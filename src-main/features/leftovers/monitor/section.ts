import { foldCopies, type Row } from '../../../contract/leftovers/folding.ts';
import type { Leftovers } from '../../../contract/leftovers/leftovers.ts';
import { cleanAllOf, requestToEnd } from '../../../contract/leftovers/requests.ts';
import { ACTION_TAGS, describeRow, describeVerdict } from '../../../contract/leftovers/wording.ts';
import type { Finding, Health, Section } from '../../../contract/monitor/findings.ts';
import { processKey, refsOf } from '../../../contract/processes/process.ts';

/** The dashboard has the rest. */
const MOST_AT_A_GLANCE = 3;

/** `autoClean` says what Honk does by itself about one that is safe to end, if anything. */
export function sectionOf(found: Leftovers | null, alarms: string[], autoClean?: string): Section {
  const unwanted = found?.leftovers.filter(({ action }) => action !== 'kept') ?? [];
  return {
    title: 'Leftovers',
    view: 'leftovers',
    noun: 'leftover',
    findings: foldCopies(unwanted).map((row) => findingOf(row, autoClean)),
    health: healthOf(found, alarms),
    alarms,
    mostAtAGlance: MOST_AT_A_GLANCE,
    mostOnOverview: MOST_AT_A_GLANCE,
    cleanAll: cleanAllOf(unwanted),
  };
}

function healthOf(found: Leftovers | null, alarms: string[]): Health {
  if (!found) return 'unknown';
  return alarms.length > 0 ? 'attention' : 'ok';
}

function findingOf(row: Row, autoClean?: string): Finding {
  const { lead, copies, count } = row;
  const obstacle = lead.action === 'never' ? lead.reason : null;
  return {
    key: `leftover:${processKey(lead)}`,
    title: describeRow(row),
    subject: { name: lead.name, aside: ACTION_TAGS[lead.action] || undefined },
    place: lead.project,
    count,
    automatic: lead.action === 'clean' ? autoClean : undefined,
    notes: [`It still runs, as PID ${lead.pid}: ${lead.command}`, describeVerdict(lead)],
    choices: [{ label: 'End…', request: requestToEnd(copies), obstacle, isGrave: true }],
    details: { view: 'leftovers', process: { pid: lead.pid, start_id: lead.start_id } },
    processes: refsOf(copies),
  };
}
