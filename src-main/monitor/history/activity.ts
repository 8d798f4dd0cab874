import type { Activity } from '../../contract/monitor/history.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import type { Scanner } from '../../leaks/scanner.ts';
import { readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import { describeLateExit, GRACE_SECS, isRunning } from '../../remedies/liveness.ts';
import type { History } from './history.ts';

/** More than anyone scrolls through. */
const MAX_ITEMS = 200;

/** Alerts and remedies together, newest first. Remedies come from the audit trail, which every route writes. */
export async function recentActivity(history: History, scanner: Scanner): Promise<Activity[]> {
  const entries = lastWords(readRecentAudit()).slice(-MAX_ITEMS);
  const latest = new Map(entries.map((entry) => [processKey(entry), entry]));
  const remedies: Activity[] = [];
  for (const entry of entries) {
    const wasTriedAgain = latest.get(processKey(entry)) !== entry;
    remedies.push(describeEntry(entry, await summaryOf(entry, wasTriedAgain, scanner)));
  }
  return [...history.events('alert', MAX_ITEMS), ...remedies]
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_ITEMS);
}

/** One entry for each attempt: an outcome takes the place of its intent, or of an earlier outcome. */
function lastWords(entries: AuditEntry[]): AuditEntry[] {
  const attempts: AuditEntry[] = [];
  const latestIndex = new Map<string, number>();
  for (const entry of entries) {
    const earlier = entry.event === 'outcome' ? latestIndex.get(processKey(entry)) : undefined;
    const index = earlier ?? attempts.length;
    attempts[index] = entry;
    latestIndex.set(processKey(entry), index);
  }
  return attempts;
}

async function summaryOf(entry: AuditEntry, wasTriedAgain: boolean, scanner: Scanner): Promise<string> {
  const asRecorded = entry.summary ?? describeOutcome(entry);
  if (entry.outcome !== 'survived') return asRecorded;
  if (wasTriedAgain) return `outlived ${entry.signal}`;
  // Whoever sent the signal may not have stayed to see it work.
  return (await isRunning(scanner, entry)) === false ? describeLateExit(entry) : asRecorded;
}

function describeEntry(entry: AuditEntry, summary: string): Activity {
  const { time, signal, remedy, reason, route, place, command } = entry;
  return {
    time: Date.parse(time),
    kind: 'kill',
    title: `${describeSubject(entry)} ${summary}`,
    body: [`${signal ?? remedy} through ${route}: it ${reason}`, place && `In ${place}`, command]
      .filter(Boolean)
      .join('. '),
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
