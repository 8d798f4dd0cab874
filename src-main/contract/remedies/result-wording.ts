import { capitalised } from '../text/display-text.ts';
import { describeMilliseconds, plural } from '../text/quantities.ts';
import type { Plan } from './plan.ts';
import type { Attempt, Result } from './result.ts';
import { leftOf } from './target.ts';
import { describeLeft, describeSubject, tallyTargets } from './wording.ts';

/** More do not fit a sentence, and the result lists them all. */
const MAX_NAMED = 5;

export function describeResult(result: Result): string {
  const { verb, attempts } = result;
  const waiting = attempts.find(({ outcome }) => outcome === 'waiting');
  if (waiting) return `${waiting.name} has not quit yet`;
  const done = attempts.filter(({ success }) => success);
  const failed = attempts.filter(({ success }) => !success);
  const achieved =
    done.length > 0 ? describeAchievement(result, done) : `Nothing was ${verb.past.toLowerCase()}`;
  const survivors = verb.endsProcesses ? failed.filter((attempt) => 'signal' in attempt) : [];
  if (survivors.length === 0) {
    const isPartial = done.length > 0 && failed.length > 0;
    return isPartial ? `${achieved}; it did not work for ${plural(failed.length, 'process')}` : achieved;
  }
  const are = survivors.length === 1 ? 'is' : 'are';
  const state = survivors.some(({ stopped }) => stopped) ? 'still there' : 'still running';
  return `${achieved}; ${plural(survivors.length, 'process')} ${are} ${state}`;
}

function describeAchievement({ verb, after, freed_ptys: freed }: Result, done: Attempt[]): string {
  if (done.every((attempt) => 'release' in attempt)) {
    return `Freed ${plural(freed, 'PTY')} without ending anything`;
  }
  const phrases = tallyTargets(verb, done).map(({ past, what }) => `${past.toLowerCase()} ${what}`);
  const gain = after ? ` and freed ${plural(freed, 'PTY')}` : '';
  return capitalised(`${phrases.join(', ')}${gain}`);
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
  return [...pause, ...waiting, ...leftOf(attempt).map(describeLeft)];
}
