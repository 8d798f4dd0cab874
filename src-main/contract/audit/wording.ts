import { groupBy, sum, type NonEmpty } from '../collections.ts';
import type { Activity } from '../monitor/history.ts';
import { describeGains, describeSubject, GRACE_SECS } from '../remedies/wording.ts';
import { capitalised } from '../text/display-text.ts';
import { describeClock, describeMilliseconds, plural } from '../text/quantities.ts';
import type { Action } from './actions.ts';
import { actorOf } from './actors.ts';
import type { AuditEntry } from './entry.ts';

/** A row stays a few lines long. The audit trail has the rest. */
const MAX_KINDS_NAMED = 6;
/** The outcomes that are what was asked for, as they read before "2 processes". */
const SUCCESSES: Record<string, string> = {
  ended: 'ended',
  released: 'freed terminals from',
  restarted: 'restarted',
  resumed: 'resumed',
  closed: 'closed tmux sessions of',
};
/** These are no success, and yet nothing went wrong. `done` is a change of the limit. */
const HARMLESS = ['done', 'vanished', 'cancelled'];

type Words = Pick<Activity, 'title' | 'body'>;

export function describeAction(action: Action): Activity {
  const words = action.targets.length === 1 ? describeOne(action) : describeSeveral(action);
  const wentWell = action.targets.every((each) => isDone(each) || HARMLESS.includes(each.outcome ?? ''));
  const severity = wentWell ? 'info' : 'warning';
  return { time: action.time, kind: 'kill', severity, actor: actorOf(action.route), ...words };
}

/** One program's auto-releases of one day. */
export function describeRoutine(releases: NonEmpty<Action>): Activity {
  const [first] = releases;
  const last = releases.at(-1) ?? first;
  const [{ name, pid, place, reason }] = last.targets;
  const freed = describeFreed(
    sum(releases, (each) => each.freed),
    releases.every((each) => each.isFreedExact),
  );
  const pauses = releases.flatMap(({ targets }) => targets.map((each) => each.paused_ms ?? 0));
  const longest = describeMilliseconds(Math.max(...pauses));
  const since = describeClock(first.time);
  const tally =
    releases.length > 1
      ? `${releases.length} times since ${since}, each pausing it for at most ${longest}`
      : `That paused it for ${longest}`;
  return {
    time: last.time,
    kind: 'kill',
    severity: 'info',
    actor: actorOf(last.route),
    title: `Freed ${freed} from ${name}`,
    body: inSentences([
      `Why: it ${reason}`,
      tally,
      `${releases.length > 1 ? 'The latest' : 'It'} was PID ${pid}, in ${place}`,
    ]),
  };
}

function describeOne({ targets: [entry], freed }: Action): Words {
  if (entry.remedy === 'limit') return describeLimitChange(entry);
  const { reason, place, command, outcome, paused_ms: pausedMs } = entry;
  const isRelease = outcome === 'released';
  const sentences = [
    `Why: it ${reason}`,
    isDone(entry) && outcome !== 'ended' && outcome !== 'resumed' && `It ${summaryOf(entry)}`,
    !isRelease && freed && `That freed ${plural(freed, 'terminal')}`,
    describeGainsOf([entry]),
    pausedMs !== undefined && `It was paused for ${describeMilliseconds(pausedMs)}`,
    place && `In ${place}`,
    command && `Command: ${command}`,
  ];
  return { title: titleOf(entry, freed), body: inSentences(sentences) };
}

function titleOf(entry: AuditEntry, freed: number): string {
  const subject = describeSubject(entry);
  if (!isDone(entry)) return `${subject} ${summaryOf(entry)}`;
  if (entry.outcome === 'released') return `Freed ${plural(freed, 'terminal')} from ${subject}`;
  if (entry.signal === 'SIGKILL') return `Forced ${subject} to quit`;
  return capitalised(`${SUCCESSES[entry.outcome ?? '']} ${subject}`);
}

/** Honk is the subject of these entries, since they are about no process. */
function describeLimitChange({ summary, reason, command }: AuditEntry): Words {
  const title = summary === undefined ? `Honk ${reason}; no outcome is recorded` : capitalised(summary);
  return {
    title,
    body: inSentences(['This is the limit on how many terminals can be open', `Command: ${command}`]),
  };
}

function describeSeveral({ targets, freed, isFreedExact }: Action): Words {
  const alike = groupBy(targets, (each) => JSON.stringify([each.name, summaryOf(each), each.reason]));
  // What went wrong comes first, so that it is never the part that is left out.
  const kinds = [...alike.values()].toSorted(([a], [b]) => Number(isDone(a)) - Number(isDone(b)));
  const unnamed = kinds.slice(MAX_KINDS_NAMED).flat().length;
  const sentences = [
    freed && `That freed ${describeFreed(freed, isFreedExact)}`,
    describeGainsOf(targets),
    ...kinds.slice(0, MAX_KINDS_NAMED).map(describeAlike),
    unnamed && `And ${unnamed} more`,
  ];
  return { title: tallyOutcomes(targets), body: inSentences(sentences) };
}

function inSentences(parts: (string | number | false | undefined)[]): string {
  return parts.filter(Boolean).join('. ');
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
  return `${subject} ${summaryOf(first)} (why: it ${first.reason})`;
}

function describeFreed(count: number, isExact: boolean): string {
  return `${isExact ? '' : 'at least '}${plural(count, 'terminal')}`;
}

function describeGainsOf(entries: AuditEntry[]): string {
  const gains = describeGains({
    freed_ports: [...new Set(entries.flatMap((each) => each.freed_ports ?? []))],
    freed_bytes: sum(entries, (each) => each.freed_bytes ?? 0),
  });
  return gains && `That freed ${gains}`;
}

function isDone({ outcome = '', remedy }: AuditEntry): boolean {
  // A process that exits as it is resumed was not meant to.
  if (remedy === 'resume') return outcome === 'resumed';
  return Object.hasOwn(SUCCESSES, outcome);
}

/** The session host's entries, and old ones, have no summary of their own. */
function summaryOf({ summary, outcome, signal, members }: AuditEntry): string {
  if (outcome === 'survived' && !members) {
    return `was still there ${GRACE_SECS} s after it was ${signal === 'SIGKILL' ? 'forced' : 'asked'} to quit`;
  }
  if (summary !== undefined) return summary;
  switch (outcome) {
    case 'ended':
      return 'has ended';
    case 'denied':
      return 'could not be ended; it may belong to another user';
    case 'vanished':
      return 'had already exited';
    case 'resumed':
      return 'was resumed';
    default:
      return `was about to be ${signal && signal !== 'SIGCONT' ? 'ended' : 'acted on'}; no outcome is recorded`;
  }
}
