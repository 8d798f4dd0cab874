import { groupBy, sum, type NonEmpty } from '../collections.ts';
import type { Activity } from '../monitor/history.ts';
import { describeGains, describeSubject, GRACE_SECS } from '../remedies/wording.ts';
import { capitalised } from '../text/display-text.ts';
import { describeClock, describeMilliseconds, plural } from '../text/quantities.ts';
import type { Action } from './actions.ts';
import type { AuditEntry } from './entry.ts';

/** A row stays a few lines long. The audit trail has the rest. */
const MAX_KINDS_NAMED = 6;
/** The outcomes that are what was asked for, as they read before "2 processes". */
const SUCCESSES: Record<string, string> = {
  ended: 'ended',
  released: 'released',
  restarted: 'restarted',
  closed: 'closed sessions of',
};

export function describeAction(action: Action): Activity {
  const words = action.targets.length === 1 ? describeOne(action) : describeSeveral(action);
  return { time: action.time, kind: 'kill', ...words };
}

/** One program's auto-releases of one day. */
export function describeRoutine(releases: NonEmpty<Action>): Activity {
  const [first] = releases;
  const last = releases.at(-1) ?? first;
  const [{ name, pid, place }] = last.targets;
  const freed = describeFreed(
    sum(releases, (each) => each.freed),
    releases.every((each) => each.isFreedExact),
  );
  const pauses = releases.flatMap(({ targets }) => targets.map((each) => each.paused_ms ?? 0));
  const longest = describeMilliseconds(Math.max(...pauses));
  const since = describeClock(first.time);
  const tally =
    releases.length > 1
      ? `${releases.length} releases since ${since}, with pauses of at most ${longest}`
      : `One release, with a pause of ${longest}`;
  return {
    time: last.time,
    kind: 'kill',
    title: `Auto-release freed ${freed} of ${name}`,
    body: `${tally}. The latest was of PID ${pid}, in ${place}`,
  };
}

function describeOne({ targets: [entry], route, freed }: Action): Pick<Activity, 'title' | 'body'> {
  const { reason, place, command, paused_ms: pausedMs } = entry;
  const pause = pausedMs === undefined ? '' : `, with a pause of ${describeMilliseconds(pausedMs)}`;
  const sentences = [
    `${meansOf(entry)} through ${route}: it ${reason}`,
    freed && `Freed ${plural(freed, 'PTY')}${pause}`,
    describeGainsOf([entry]),
    place && `In ${place}`,
    command,
  ];
  return {
    title: `${describeSubject(entry)} ${summaryOf(entry)}`,
    body: sentences.filter(Boolean).join('. '),
  };
}

function describeSeveral({ targets, route, freed, isFreedExact }: Action): Pick<Activity, 'title' | 'body'> {
  const means = [...new Set(targets.map(meansOf))].join(' and ');
  const alike = groupBy(targets, (each) => JSON.stringify([each.name, summaryOf(each), each.reason]));
  // What went wrong comes first, so that it is never the part that is left out.
  const kinds = [...alike.values()].toSorted(([a], [b]) => Number(isDone(a)) - Number(isDone(b)));
  const unnamed = kinds.slice(MAX_KINDS_NAMED).flat().length;
  const sentences = [
    `${means} through ${route}`,
    freed && `Freed ${describeFreed(freed, isFreedExact)}`,
    describeGainsOf(targets),
    ...kinds.slice(0, MAX_KINDS_NAMED).map(describeAlike),
    unnamed && `The audit trail has ${unnamed} more`,
  ];
  return { title: tallyOutcomes(targets), body: sentences.filter(Boolean).join('. ') };
}

function tallyOutcomes(targets: AuditEntry[]): string {
  const noun = targets.every(({ members }) => members) ? 'leftover' : 'process';
  const done = groupBy(targets.filter(isDone), ({ outcome = '' }) => SUCCESSES[outcome]);
  const successes = [...done].map(([success, some]) => `${success} ${plural(some.length, noun)}`);
  const others = targets.filter((each) => !isDone(each));
  const unrecorded = others.filter(({ event }) => event === 'intent').length;
  const gone = others.filter(({ outcome }) => outcome === 'vanished').length;
  const cancelled = others.filter(({ outcome }) => outcome === 'cancelled').length;
  const failed = others.length - unrecorded - gone - cancelled;
  const clauses = [
    successes.join(' and '),
    gone && `${plural(gone, noun)} had already exited`,
    cancelled && `the password prompt was cancelled for ${plural(cancelled, noun)}`,
    failed && `it did not work for ${plural(failed, noun)}`,
    unrecorded && `no outcome is recorded for ${plural(unrecorded, noun)}`,
  ];
  return capitalised(clauses.filter(Boolean).join('; '));
}

function describeAlike([first, ...others]: NonEmpty<AuditEntry>): string {
  const several = `Each of ${others.length + 1} ${first.name} processes (PID ${first.pid} and ${others.length} more)`;
  const subject = others.length === 0 ? describeSubject(first) : several;
  return `${subject} ${summaryOf(first)}: it ${first.reason}`;
}

function describeFreed(count: number, isExact: boolean): string {
  return `${isExact ? '' : 'at least '}${plural(count, 'PTY')}`;
}

function describeGainsOf(entries: AuditEntry[]): string {
  const gains = describeGains({
    freed_ports: [...new Set(entries.flatMap((each) => each.freed_ports ?? []))],
    freed_bytes: sum(entries, (each) => each.freed_bytes ?? 0),
  });
  return gains && `Freed ${gains}`;
}

function isDone({ outcome = '' }: AuditEntry): boolean {
  return Object.hasOwn(SUCCESSES, outcome);
}

function meansOf({ release, signal, remedy }: AuditEntry): string {
  return release ? `Release by ${release.route}` : (signal ?? capitalised(remedy ?? 'remedy'));
}

/** The session host's entries, and old ones, have no summary of their own. */
function summaryOf({ summary, outcome, signal, members }: AuditEntry): string {
  if (outcome === 'survived' && !members) return `was still there ${GRACE_SECS} s after ${signal}`;
  if (summary !== undefined) return summary;
  switch (outcome) {
    case 'ended':
      return 'has ended';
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
