import { capitalised } from '../text/display-text.ts';
import { describeMilliseconds, plural } from '../text/quantities.ts';
import type { Manner, Plan } from './plan.ts';
import type { Attempt, Result } from './result.ts';
import { countDeeds, describeLeft, describeSubject } from './wording.ts';

/** More do not fit a sentence, and the result lists them all. */
const MAX_NAMED = 5;

export function describeResult({ manner, attempts, freed_ptys: freed }: Result): string {
  const waiting = attempts.find(({ outcome }) => outcome === 'waiting');
  if (waiting) return `${waiting.name} has not quit yet`;
  const done = attempts.filter(({ success }) => success);
  const failed = attempts.filter(({ success }) => !success);
  const achieved =
    done.length > 0 ? describeAchievement(manner, done, freed) : `Nothing was ${manner.past.toLowerCase()}`;
  const survivors = manner.endsProcesses ? failed.filter(({ signal }) => signal) : [];
  if (survivors.length === 0) {
    const isPartial = done.length > 0 && failed.length > 0;
    return isPartial ? `${achieved}; it did not work for ${plural(failed.length, 'process')}` : achieved;
  }
  const verb = survivors.length === 1 ? 'is' : 'are';
  const state = survivors.some(({ stopped }) => stopped) ? 'still there' : 'still running';
  return `${achieved}; ${plural(survivors.length, 'process')} ${verb} ${state}`;
}

function describeAchievement(manner: Manner, done: Attempt[], freed: number): string {
  if (done.every(({ release }) => release)) return `Freed ${plural(freed, 'PTY')} without ending anything`;
  const deeds = countDeeds(manner, done).map(({ past, what }) => `${past.toLowerCase()} ${what}`);
  return capitalised(`${deeds.join(', ')} and freed ${plural(freed, 'PTY')}`);
}

export function describeForce({ targets }: Plan): string {
  const whom = new Intl.ListFormat('en').format(targets.slice(0, MAX_NAMED).map(describeSubject));
  const others = targets.length > MAX_NAMED ? `, and ${targets.length - MAX_NAMED} more,` : '';
  const unsaved = targets.length === 1 ? 'it has' : 'they have';
  return `Force quit ends ${whom}${others} at once. Anything that ${unsaved} not saved is lost.`;
}

export function notesOnAttempt({ outcome, paused_ms: pausedMs, left = [] }: Attempt): string[] {
  const pause = pausedMs === undefined ? [] : [`It was paused for ${describeMilliseconds(pausedMs)}.`];
  const waiting =
    outcome === 'waiting' ? ['Honk reopens it only if it quits while Honk is waiting here.'] : [];
  return [...pause, ...waiting, ...left.map(describeLeft)];
}
