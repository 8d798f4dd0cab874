import type { Activity } from '../../contract/monitor/history.ts';
import { readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import { GRACE_SECS } from '../../remedies/end.ts';
import type { History } from './history.ts';

/** More than anyone scrolls through. */
const MAX_ITEMS = 200;

/** Alerts and endings together, newest first. Endings come from the audit trail, which every route writes. */
export function recentActivity(history: History): Activity[] {
  const entries = readRecentAudit();
  const lastOutcomes = new Map(
    entries.flatMap((entry, index) => (entry.outcome ? [[entry.pid, index]] : [])),
  );
  const endings = entries
    .filter((entry, index) => entry.outcome || (lastOutcomes.get(entry.pid) ?? -1) < index)
    .map(describeEntry);
  return [...history.events('alert', MAX_ITEMS), ...endings]
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_ITEMS);
}

function describeEntry(entry: AuditEntry): Activity {
  const { time, name, pid, signal, remedy, reason, route, command } = entry;
  return {
    time: Date.parse(time),
    kind: 'kill',
    title: `${name} (PID ${pid}) ${entry.summary ?? describeOutcome(entry)}`,
    body: `${signal ?? remedy} through ${route}: it ${reason}. ${command}`,
  };
}

/** For an entry that has no summary of its own. */
function describeOutcome({ outcome, signal }: AuditEntry): string {
  switch (outcome) {
    case 'ended':
      return 'has ended';
    case 'survived':
      return `is still running ${GRACE_SECS} s after ${signal}`;
    case 'denied':
      return 'could not be signalled; it may belong to another user';
    case 'vanished':
      return 'had already exited';
    case 'resumed':
      return 'was resumed';
    default:
      return `was about to be ${signal ? 'signalled' : 'acted on'}; no outcome is recorded`;
  }
}
