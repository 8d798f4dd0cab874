import { sum } from '../collections.ts';
import type { Offer } from '../terminals/usage.ts';
import { capitalised } from '../text/display-text.ts';
import { describeBytes, describeMilliseconds, describePorts, plural } from '../text/quantities.ts';
import type { Left } from './details.ts';
import type { Plan, Skipped, Verb } from './plan.ts';
import {
  hasFailed,
  type Attempt,
  type CarryingOn,
  type Gains,
  type Result,
  type Successor,
} from './result.ts';
import { leftOf, sessionsOf, type Target } from './target.ts';

/** Time for a program to save and tidy up after a signal, while a person still waits willingly. */
export const GRACE_SECS = 3;

export const RESUME_LEAD = 'Once it has ended, this takes up the latest conversation again:';

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

interface Tally extends Pick<Verb, 'present' | 'past'> {
  /** Such as "2 processes". */
  what: string;
}

/** Clean all may release some processes and end others. */
export function tallyTargets(verb: Verb, targets: Target[]): Tally[] {
  const sessions = sum(targets, (target) => sessionsOf(target).length);
  if (sessions > 0) return [{ ...verb, what: plural(sessions, 'tmux session') }];
  const released = targets.filter((target) => 'release' in target);
  const others = targets.filter((target) => !('release' in target));
  if (released.length === 0) {
    return others.length > 0 ? [{ ...verb, what: plural(others.length, nounFor(others)) }] : [];
  }

  const freeing = { present: 'Free', past: 'Freed', what: `the unused terminals of ${nameAll(released)}` };
  // What ends comes first and by name, or the one that lives on would be taken for it.
  return others.length > 0 ? [{ ...verb, what: nameAll(others) }, freeing] : [freeing];
}

/** "gemini", or "2 processes". */
export function nameAll(targets: Target[]): string {
  const [first, ...others] = targets;
  return first && others.length === 0 ? first.name : plural(targets.length, 'process');
}

export function nounFor(targets: Target[]): string {
  if (targets.every((target) => 'app' in target)) return 'app';
  if (targets.every((target) => 'members' in target)) return 'leftover';
  return targets.every((target) => 'task' in target) ? 'task' : 'process';
}

export function describeLeft({ count, what, reason }: Left): string {
  return `${capitalised(what)} ${count === 1 ? 'stays' : 'stay'} open: ${reason}.`;
}

const VERBS: Record<string, string> = { release: 'Free its terminals', restart: 'Restart', end: 'End' };

/** As on a button: "Free 412 terminals…". */
export function labelOffer({ kind, frees, available, targets }: Offer): string {
  if (kind === 'end' && targets) return `End ${plural(targets.length, 'background process')}…`;
  return kind === 'release' && available ? `Free ${plural(frees, 'terminal')}…` : `${VERBS[kind] ?? kind}…`;
}

/** What the gentlest available remedy would do unless that is to end it, and why no gentler one would. */
export function describeOffers(offers: Offer[]): string[] {
  const position = offers.findIndex(({ available }) => available);
  const first = offers[position];
  if (!first) return [];
  const gentler = offers.slice(0, position).map(describeUnavailable);
  const ptys = plural(first.frees, 'terminal');
  if (first.kind === 'restart') return [...gentler, `Restarting it frees ${ptys}.`];
  if (first.kind !== 'release') return gentler;
  const route = first.why_no_debugger
    ? ` Honk does that through Node’s inspector, since ${first.why_no_debugger}.`
    : '';
  const password = first.asks_for_password ? ' It may ask for your password.' : '';
  const others = (first.targets?.length ?? 1) - 1;
  const source =
    others > 0
      ? `from it and ${plural(others, 'other process')}, which all keep running`
      : 'while it keeps running';
  return [`Honk can free up to ${ptys} ${source}.${route}${password}`];
}

function describeUnavailable({ kind, reason }: Offer): string {
  const act = kind === 'release' ? 'free its terminals while it runs' : `${kind} it`;
  return `Honk cannot ${act}, since ${reason}.`;
}

/** More do not fit a sentence, and the result lists them all. */
const MAX_NAMED = 5;

export function describeResult(result: Result): string {
  const { verb, attempts } = result;
  const waiting = attempts.find(({ outcome }) => outcome === 'waiting');
  if (waiting) return `${waiting.name} has not quit yet`;
  const done = attempts.filter(({ success }) => success);
  const failed = attempts.filter(hasFailed);
  const otherwise = failed.some(isPartlyEnded)
    ? 'Only some processes ended'
    : `Nothing was ${verb.past.toLowerCase()}`;
  const achieved = done.length > 0 ? describeAchievement(result, done) : otherwise;
  const remainder =
    describeFailures(verb, done, failed) ?? describeCarryingOn(done) ?? describeComeback(done);
  return remainder ? `${achieved}; ${remainder}` : achieved;
}

function isPartlyEnded(attempt: Attempt): boolean {
  return 'members' in attempt && (attempt.survivors ?? attempt.members).length < attempt.members.length;
}

function describeFailures(verb: Verb, done: Attempt[], failed: Attempt[]): string | null {
  const survivors = verb.endsProcesses ? failed.filter((attempt) => 'signal' in attempt) : [];
  if (survivors.length === 0) {
    const isPartial = done.length > 0 && failed.length > 0;
    return isPartial ? `it did not work for ${plural(failed.length, 'process')}` : null;
  }
  const are = survivors.length === 1 ? 'is' : 'are';
  const state = survivors.some(({ stopped }) => stopped) ? 'still there' : 'still running';
  return `${plural(survivors.length, nounFor(survivors))} ${are} ${state}`;
}

function describeComeback(done: Attempt[]): string | null {
  return done.flatMap(successorsOf).length > 0 ? 'a new copy may have started' : null;
}

function describeCarryingOn(done: Attempt[]): string | null {
  const count = new Set(done.flatMap(carryingOnAfter).map(({ pid }) => pid)).size;
  if (count === 0) return null;
  const them = done.length === 1 ? 'it' : 'them';
  return `${plural(count, 'process')} that ran under ${them} ${count === 1 ? 'carries' : 'carry'} on`;
}

/** "port 3000 and 412 MB", in words that follow "freed". Empty for nothing. */
export function describeGains({ freed_ports: ports = [], freed_bytes: bytes = 0 }: Partial<Gains>): string {
  const gains = [ports.length > 0 && describePorts(ports), bytes > 0 && describeBytes(bytes)];
  return gains.filter(Boolean).join(' and ');
}

function describeAchievement(result: Result, done: Attempt[]): string {
  const { verb, after, freed_ptys: freed } = result;
  if (done.every((attempt) => 'release' in attempt)) {
    return `Freed ${plural(freed, 'terminal')} without ending anything`;
  }
  const phrases = tallyTargets(verb, done).map(({ past, what }) => `${past.toLowerCase()} ${what}`);
  const achieved = capitalised(phrases.join(' and '));
  const isMixed = done.some((attempt) => 'release' in attempt);
  if (isMixed) return `${achieved}: ${plural(freed, 'terminal')} in all`;
  if (after) return `${achieved} and freed ${plural(freed, 'terminal')}`;
  const gains = describeGains(result);
  return gains ? `${achieved}, which freed ${gains}` : achieved;
}

export function describeForce({ targets }: Plan): string {
  const whom = new Intl.ListFormat('en').format(targets.slice(0, MAX_NAMED).map(describeSubject));
  const others = targets.length > MAX_NAMED ? `, and ${targets.length - MAX_NAMED} more,` : '';
  const unsaved = targets.length === 1 ? 'it has' : 'they have';
  return `Force quit ends ${whom}${others} at once. Anything that ${unsaved} not saved is lost.`;
}

export function notesOnAttempt(attempt: Attempt): string[] {
  const pausedMs = 'release' in attempt ? attempt.paused_ms : undefined;
  const pause = pausedMs === undefined ? [] : [`It was paused for ${describeMilliseconds(pausedMs)}.`];
  const waiting =
    attempt.outcome === 'waiting' ? ['Honk reopens it only if it quits while Honk is waiting here.'] : [];
  const left = [
    ...notesOnDescendants(attempt),
    ...notesOnSuccessors(attempt),
    ...notesOnPorts(attempt),
    ...leftOf(attempt).map(describeLeft),
  ];
  return [...pause, ...waiting, ...left];
}

export function carryingOnAfter(attempt: Attempt): CarryingOn[] {
  return ('carry_on' in attempt && attempt.carry_on) || [];
}

function notesOnDescendants(attempt: Attempt): string[] {
  const living = carryingOnAfter(attempt).toSorted((a, b) => b.ports.length - a.ports.length);
  if (living.length === 0) return [];
  const names = living
    .slice(0, MAX_NAMED)
    .map((each) =>
      each.ports.length > 0
        ? `${describeSubject(each)} on ${describePorts(each.ports)}`
        : describeSubject(each),
    );
  const others = living.length > MAX_NAMED ? `, and ${living.length - MAX_NAMED} more` : '';
  return [`What ran under it carries on: ${names.join(', ')}${others}.`];
}

export function successorsOf(attempt: Attempt): Successor[] {
  return ('successors' in attempt && attempt.successors) || [];
}

function notesOnSuccessors(attempt: Attempt): string[] {
  const named = successorsOf(attempt).slice(0, MAX_NAMED).map(describeSubject);
  return named.map(
    (who) => `${who} has started since, from the same agent and folder. It may be a new copy.`,
  );
}

/** Another process may share a port, or have taken it since. */
function notesOnPorts(attempt: Attempt): string[] {
  if (!('members' in attempt) || !attempt.freed_ports) return [];
  const taken = attempt.ports.filter((port) => !attempt.freed_ports?.includes(port));
  return taken.length > 0 ? [`Something still listens on ${describePorts(taken)}.`] : [];
}
