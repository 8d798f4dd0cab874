import { sum } from '../collections.ts';
import type { Offer } from '../leaks/usage.ts';
import { effectOf } from '../leaks/wording.ts';
import { capitalised } from '../text/display-text.ts';
import { describeDuration, describeMilliseconds, plural } from '../text/quantities.ts';
import type { Left, Release, TmuxSession } from './particulars.ts';
import type { Manner, Plan, Skipped, Target } from './plan.ts';
import type { Attempt, Result } from './result.ts';

const VERBS: Record<string, string> = { release: 'Release', restart: 'Restart', end: 'End' };

export const RESUME_LEAD = 'Once it has ended, this takes up the latest conversation again:';

/** As on a button: "Free 412 terminals". */
export function labelOffer({ kind, frees, available }: Offer): string {
  return kind === 'release' && available ? `Free ${plural(frees, 'terminal')}` : `${VERBS[kind] ?? kind}…`;
}

/** What the gentlest available remedy would do unless that is to end it, and why no gentler one would. */
export function describeOffers(offers: Offer[]): string[] {
  const position = offers.findIndex(({ available }) => available);
  const first = offers[position];
  if (!first) return [];
  const gentler = offers.slice(0, position).map(describeUnavailable);
  const ptys = plural(first.frees, 'PTY');
  if (first.kind === 'restart') return [...gentler, `Restarting it frees ${ptys}.`];
  if (first.kind !== 'release') return gentler;
  const route = first.why_no_debugger ? ` That takes Node’s inspector, since ${first.why_no_debugger}.` : '';
  return [`Honk can take back up to ${ptys} while it keeps running.${route}`];
}

export function describeUnavailable({ kind, reason }: Offer): string {
  return `Honk cannot ${kind} it, since ${reason}.`;
}

/** What a plan would do, in words that follow "would": "end 2 processes". */
export function describeDeeds({ manner, targets }: Pick<Plan, 'manner' | 'targets'>): string {
  const deeds = countDeeds(manner, targets).map(([{ verb }, what]) => `${verb.toLowerCase()} ${what}`);
  return deeds.join(' and ');
}

/** The title of a confirmation. */
export function describeQuestion(plan: Plan, nameOf = ({ name }: Target): string => name): string {
  const { targets, manner, mode, frees } = plan;
  const [first, ...others] = targets;
  if (!first) {
    return mode === 'clean' ? 'Nothing is safe to clean' : `Nothing was ${manner.past.toLowerCase()}`;
  }
  const whom = others.length === 0 ? nameOf(first) : plural(targets.length, 'process');
  if (mode === 'force') return `Force quit ${whom}?`;
  if (!manner.endsProcesses) return `Free ${plural(frees, 'terminal')} from ${whom}?`;
  if (first.sessions) return `Close the forgotten sessions of ${whom}?`;
  return others.length === 0 ? `${manner.verb} ${whom}?` : `${capitalised(describeDeeds(plan))}?`;
}

/** The button that says yes. */
export function describeConsent(plan: Plan): string {
  if (plan.mode === 'force') return 'Force quit';
  if (!plan.manner.endsProcesses) return `Free ${plural(plan.frees, 'terminal')}`;
  const deeds = capitalised(describeDeeds(plan));
  return plan.targets.length === 1 ? deeds.replace(/ 1 (?=process|app)/, ' ') : deeds;
}

export function describePlanEffect({ targets, manner, frees, ends }: Plan): string {
  if (targets.some(({ sessions }) => sessions)) {
    return `Frees ${plural(frees, 'PTY')} and ends the shell in each pane.`;
  }
  if (!manner.endsProcesses) return `Frees up to ${plural(frees, 'PTY')}, and ends nothing.`;
  const atMost = targets.some(({ release }) => release) ? 'up to ' : '';
  return `Frees ${atMost}${effectOf({ frees, ends })}.`;
}

/** The panes of tmux sessions are not listed again, one shell at a time. */
export function sessionsToList({ targets, ends }: Plan): Plan['ends'] {
  return targets.some(({ sessions }) => sessions) ? [] : ends;
}

export function describeSession({ pty_count: panes, silent_secs: silence }: TmuxSession): string {
  return `${plural(panes, 'pane')}, untouched for ${describeDuration(silence)}`;
}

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
  const deeds = countDeeds(manner, done).map(([{ past }, what]) => `${past.toLowerCase()} ${what}`);
  return capitalised(`${deeds.join(', ')} and freed ${plural(freed, 'PTY')}`);
}

/** Clean all may release some processes and end others. */
function countDeeds(manner: Manner, targets: Target[]): [Pick<Manner, 'verb' | 'past'>, string][] {
  const sessions = sum(targets, (target) => target.sessions?.length ?? 0);
  if (sessions > 0) return [[manner, plural(sessions, 'tmux session')]];
  const released = targets.filter(({ release }) => release).length;
  const others = targets.length - released;
  const noun = targets.some(({ app }) => app) ? 'app' : 'process';
  const releasing = { verb: 'Release', past: 'Released' };
  const deeds: ReturnType<typeof countDeeds> = [];
  if (released > 0) deeds.push([releasing, plural(released, noun)]);
  if (others > 0) deeds.push([manner, plural(others, noun)]);
  return deeds;
}

export function describeSubject({ name, pid }: Pick<Skipped, 'name' | 'pid'>): string {
  return name ? `${name} (PID ${pid})` : `PID ${pid}`;
}

/** Why a person who has said yes is asked again. */
export function describeChange({ manner, change }: Plan): string {
  return `Nothing was ${manner.past.toLowerCase()}, because something has changed: ${change}.`;
}

/** What a person should know before saying yes to this target, as sentences. */
export function warningsAbout({ caution, risks = [] }: Pick<Target, 'caution' | 'risks'>): string[] {
  const clauses = caution ? [caution, ...risks] : risks;
  return clauses.map((clause) => `${capitalised(clause)}.`);
}

/** How it would be done, and what would be left, as sentences. None is a cause for alarm. */
export function notesOnTarget({ release, app, gentler, left = [] }: Target): string[] {
  const restart =
    'It is asked to quit, as with ⌘Q, and then reopened. It may ask you about unsaved work first.';
  return [
    ...(release ? explainRelease(release) : []),
    ...(app ? [restart] : []),
    ...(gentler ? describeOffers([gentler]).map((offer) => `There is a gentler way. ${offer}`) : []),
    ...left.map(describeLeft),
  ];
}

export function notesOnAttempt({ outcome, paused_ms: pausedMs, left = [] }: Attempt): string[] {
  const pause = pausedMs === undefined ? [] : [`It was paused for ${describeMilliseconds(pausedMs)}.`];
  const waiting =
    outcome === 'waiting' ? ['Honk reopens it only if it quits while Honk is waiting here.'] : [];
  return [...pause, ...waiting, ...left.map(describeLeft)];
}

function explainRelease({ route, why_no_debugger: why, asks_for_password: asks }: Release): string[] {
  if (route === 'debugger') {
    const password = asks ? ['macOS may ask for your password first.'] : [];
    return ['A debugger pauses it for a moment and takes them back, and then it carries on.', ...password];
  }
  return [
    why ? `This takes Node’s inspector, since ${why}.` : 'This takes Node’s inspector.',
    'That prints a few lines in its terminal, and opens a loopback port for a moment.',
    'Output of finished commands that it has not read yet is lost.',
  ];
}

function describeLeft({ count, what, reason }: Left): string {
  return `${capitalised(what)} ${count === 1 ? 'stays' : 'stay'}: ${reason}.`;
}
