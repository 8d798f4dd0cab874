import { effectOf } from '../terminals/wording.ts';
import { capitalised } from '../text/display-text.ts';
import { describeDuration, plural } from '../text/quantities.ts';
import type { Release, TmuxSession } from './details.ts';
import { describeOffers } from './offer-wording.ts';
import type { Plan, Target } from './plan.ts';
import { describeQuitEffect } from './quit-wording.ts';
import { countDeeds, describeLeft } from './wording.ts';

/** What a plan would do, in words that follow "would": "end 2 processes". */
export function describeDeeds({ manner, targets }: Pick<Plan, 'manner' | 'targets'>): string {
  const deeds = countDeeds(manner, targets).map(({ verb, what }) => `${verb.toLowerCase()} ${what}`);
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
  if (plan.whileHung) return `Quit ${whom}?`;
  if (!manner.endsProcesses) return `Free ${plural(frees, 'terminal')} from ${whom}?`;
  if (first.sessions) return `Close the forgotten sessions of ${whom}?`;
  return others.length === 0 ? `${manner.verb} ${whom}?` : `${capitalised(describeDeeds(plan))}?`;
}

/** The button that says yes. */
export function describeConsent(plan: Plan): string {
  if (plan.mode === 'force') return 'Force quit';
  if (plan.whileHung) return 'Quit app';
  if (!plan.manner.endsProcesses) return `Free ${plural(plan.frees, 'terminal')}`;
  const deeds = capitalised(describeDeeds(plan));
  return plan.targets.length === 1 ? deeds.replace(/ 1 (?=process|app|task)/, ' ') : deeds;
}

export function describePlanEffect(plan: Plan): string {
  const { targets, manner, frees, ends } = plan;
  if (plan.whileHung) return describeQuitEffect(plan);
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

export function describeSession({ folder, pty_count: panes, silent_secs: silence }: TmuxSession): string {
  const where = folder ? ` in ${folder}` : '';
  return `${plural(panes, 'pane')}${where}, untouched for ${describeDuration(silence)}`;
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
export function notesOnTarget({ release, app, task, gentler, left = [] }: Target): string[] {
  const restart =
    'It is asked to quit, as with ⌘Q, and then reopened. It may ask you about unsaved work first.';
  return [
    ...(release ? explainRelease(release) : []),
    ...(app ? [restart] : []),
    ...(task ? explainTaskRestart(task) : []),
    ...(gentler ? describeOffers([gentler]).map((offer) => `There is a gentler way. ${offer}`) : []),
    ...left.map(describeLeft),
  ];
}

function explainTaskRestart(task: string): string[] {
  return [
    `Task ${task} is stopped and started again, and its files stay as they are.`,
    'An agent that can resume takes up its conversation, but a step that was under way is cut off.',
  ];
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
