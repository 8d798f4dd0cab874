import { groupBy, sum, type NonEmpty } from '../../contract/collections.ts';
import type { Activity } from '../../contract/monitor/history.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import { capitalised } from '../../contract/text/display-text.ts';
import { describeMilliseconds, plural } from '../../contract/text/quantities.ts';
import type { Scanner } from '../../leaks/scanner.ts';
import { readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import { describeLateExit, GRACE_SECS, isRunning } from '../../remedies/liveness.ts';
import { AUTO_RELEASE } from '../auto-release.ts';
import type { History } from './history.ts';

/** More than anyone scrolls through. */
const MAX_ITEMS = 200;

/** Alerts and remedies together, newest first. Remedies come from the audit trail, which every route writes. */
export async function recentActivity(history: History, scanner: Scanner): Promise<Activity[]> {
  const { routine, others } = setRoutineApart(lastWords(readRecentAudit()));
  const entries = others.slice(-MAX_ITEMS);
  const latest = new Map(entries.map((entry) => [processKey(entry), entry]));
  const remedies: Activity[] = [];
  for (const entry of entries) {
    const wasTriedAgain = latest.get(processKey(entry)) !== entry;
    remedies.push(describeEntry(entry, await summaryOf(entry, wasTriedAgain, scanner)));
  }
  return [...history.events('alert', MAX_ITEMS), ...remedies, ...routine.map(describeRoutine)]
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

/** Auto-release may work hundreds of times a day, so a program's successes of one day make one row. */
function setRoutineApart(entries: AuditEntry[]): { routine: NonEmpty<AuditEntry>[]; others: AuditEntry[] } {
  const isRoutine = ({ route, outcome }: AuditEntry): boolean =>
    route === AUTO_RELEASE && outcome === 'released';
  const days = groupBy(
    entries.filter(isRoutine),
    ({ name, time }) => `${new Date(time).toDateString()} ${name}`,
  );
  return { routine: [...days.values()], others: entries.filter((entry) => !isRoutine(entry)) };
}

function describeRoutine(releases: NonEmpty<AuditEntry>): Activity {
  const [first] = releases;
  const last = releases.at(-1) ?? first;
  const freed = sum(releases, (each) => each.freed_ptys ?? 0);
  const longest = describeMilliseconds(Math.max(...releases.map((each) => each.paused_ms ?? 0)));
  const since = new Date(first.time).toLocaleTimeString([], { timeStyle: 'short' });
  const tally =
    releases.length > 1
      ? `${releases.length} releases since ${since}, with pauses of at most ${longest}`
      : `One release, with a pause of ${longest}`;
  return {
    time: Date.parse(last.time),
    kind: 'kill',
    title: `Auto-release freed ${plural(freed, 'PTY')} of ${last.name}`,
    body: `${tally}. The latest was of PID ${last.pid}, in ${last.place}`,
  };
}

async function summaryOf(entry: AuditEntry, wasTriedAgain: boolean, scanner: Scanner): Promise<string> {
  const asRecorded = entry.summary ?? describeOutcome(entry);
  if (entry.outcome !== 'survived') return asRecorded;
  if (wasTriedAgain) return `outlived ${entry.signal}`;
  // Whoever sent the signal may not have stayed to see it work.
  return (await isRunning(scanner, entry)) === false ? describeLateExit(entry) : asRecorded;
}

function describeEntry(entry: AuditEntry, summary: string): Activity {
  const { time, signal, remedy, release, reason, route, place, command, freed_ptys: freed } = entry;
  const means = release ? `Release by ${release.route}` : (signal ?? capitalised(remedy ?? 'remedy'));
  const pause =
    entry.paused_ms === undefined ? '' : `, with a pause of ${describeMilliseconds(entry.paused_ms)}`;
  return {
    time: Date.parse(time),
    kind: 'kill',
    title: `${describeSubject(entry)} ${summary}`,
    body: [
      `${means} through ${route}: it ${reason}`,
      freed && `Freed ${plural(freed, 'PTY')}${pause}`,
      place && `In ${place}`,
      command,
    ]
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
