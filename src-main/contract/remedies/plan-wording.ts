import { sum } from '../collections.ts';
import type { Offer } from '../terminals/usage.ts';
import { describeFreed } from '../terminals/wording.ts';
import { capitalised } from '../text/display-text.ts';
import { describeDuration, plural } from '../text/quantities.ts';
import type { Release, TmuxSession } from './details.ts';
import type { Plan } from './plan.ts';
import { describeQuitEffect } from './quit-wording.ts';
import { leftOf, type Target, type TreeTarget } from './target.ts';
import { describeGains, describeLeft, describeOffers, nameAll, nounFor, tallyTargets } from './wording.ts';

/** What a plan would do, in words that follow "would": "end 2 processes". */
export function describeIntent({ verb, targets }: Pick<Plan, 'verb' | 'targets'>): string {
  const phrases = tallyTargets(verb, targets).map(({ present, what }) => `${present.toLowerCase()} ${what}`);
  return phrases.join(' and ');
}

/** The title of a confirmation. */
export function describeQuestion(plan: Plan, nameOf = ({ name }: Target): string => name): string {
  const { targets, verb, mode, frees } = plan;
  const [first, ...others] = targets;
  if (!first) {
    return mode === 'clean' ? 'Nothing is safe to free or end' : `Nothing was ${verb.past.toLowerCase()}`;
  }
  const whom = others.length === 0 ? nameOf(first) : plural(targets.length, 'process');
  if (mode === 'force') return `Force quit ${whom}?`;
  if (plan.whileHung) return `Quit ${whom}?`;
  if (onlyFrees(plan)) return `Free ${plural(frees, 'terminal')} from ${whom}?`;
  if ('sessions' in first) return `Close the forgotten sessions of ${whom}?`;
  return others.length === 0 ? `${verb.present} ${whom}?` : `${capitalised(describeIntent(plan))}?`;
}

/** The button that says yes. */
export function describeConsent(plan: Plan): string {
  if (plan.mode === 'force') return 'Force quit';
  if (plan.whileHung) return 'Quit app';
  if (onlyFrees(plan)) return `Free ${plural(plan.frees, 'terminal')}`;
  const toEnd = plan.targets.filter((target) => !('release' in target));
  if (toEnd.length < plan.targets.length) {
    return `${capitalised(describeIntent({ verb: plan.verb, targets: toEnd }))} and free terminals`;
  }
  const [only] = tallyTargets(plan.verb, plan.targets);
  const isOne = only && plan.targets.length === 1 && !closesSessions(plan);
  return isOne ? `${only.present} ${nounFor(plan.targets)}` : capitalised(describeIntent(plan));
}

function onlyFrees({ targets }: Plan): boolean {
  return targets.every((target) => 'release' in target);
}

export function describePlanEffect(plan: Plan): string {
  const { targets, verb, frees } = plan;
  if (plan.whileHung) return describeQuitEffect(plan);
  const trees = targets.filter((target) => 'members' in target);
  if (trees.length > 0) return describeEndOfTrees(trees);
  if (!plan.totals) return `This would ${describeIntent(plan)}.`;
  if (closesSessions(plan)) {
    return `Frees ${plural(frees, 'terminal')} and ends the shell in each pane.`;
  }
  return verb.endsProcesses ? describeEnding(plan) : describeFreeing(plan);
}

function describeFreeing({ targets, frees }: Plan): string {
  const usesInspector = targets.some((target) => 'release' in target && target.release.route === 'inspector');
  const loss = usesInspector ? ' Some output may be lost.' : '';
  return `Frees up to ${plural(frees, 'terminal')}, and ends nothing.${loss}`;
}

function describeEnding(plan: Plan): string {
  const { targets, verb, frees, mode } = plan;
  const toEnd = targets.filter((target) => !('release' in target));
  const atMost = toEnd.length < targets.length ? 'up to ' : '';
  const others = sessionsToList(plan).length;
  const holdsAny = toEnd.some(({ pty_count: count }) => count > 0);

  const sentences = [
    `Frees ${atMost}${describeFreed(frees)}, and ${verb.present.toLowerCase()}s ${nameAll(toEnd)}.`,
    others > 0 && `That also ends ${plural(others, 'other process')}.`,
    // What is `clean` has been shown to have no work.
    mode === 'named' && 'Any work that is under way there is cut off.',
    frees === 0 &&
      holdsAny &&
      'A terminal comes free only when every program that holds it has closed it, or Honk has freed it as a leak.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function describeEndOfTrees(trees: TreeTarget[]): string {
  const processes = plural(
    sum(trees, ({ members }) => members.length),
    'process',
  );
  const gains = describeGains({
    freed_ports: [...new Set(trees.flatMap(({ ports }) => ports))].toSorted((a, b) => a - b),
    freed_bytes: sum(trees, (tree) => tree.memory_bytes),
  });
  return gains ? `Ends ${processes}, which frees ${gains}.` : `Ends ${processes}.`;
}

/** What ends along with the targets. The panes of tmux sessions are not listed again, one shell at a time. */
export function sessionsToList(plan: Plan): Plan['ends'] {
  if (closesSessions(plan)) return [];
  const targetPids = new Set(plan.targets.map(({ pid }) => pid));
  return plan.ends.filter(({ pid }) => !targetPids.has(pid));
}

function closesSessions({ targets }: Plan): boolean {
  return targets.some((target) => 'sessions' in target);
}

export function describeSession({ folder, pty_count: panes, silent_secs: silence }: TmuxSession): string {
  const where = folder ? ` in ${folder}` : '';
  return `${plural(panes, 'pane')}${where}, untouched for ${describeDuration(silence)}`;
}

/** Why a person who has said yes is asked again. */
export function describeChange({ verb, change }: Plan): string {
  return `Nothing was ${verb.past.toLowerCase()}, because something has changed: ${change}.`;
}

/** What a person should know before saying yes to this target, as sentences. */
export function warningsAbout({ caution, risks = [] }: Pick<Target, 'caution' | 'risks'>): string[] {
  const clauses = caution ? [caution, ...risks] : risks;
  return clauses.map((clause) => `${capitalised(clause)}.`);
}

/** How it would be done, and what would be left, as sentences. None is a cause for alarm. */
export function notesOnTarget(target: Target): string[] {
  return [...explainMethod(target), ...leftOf(target).map(describeLeft)];
}

/** Several releases that go alike are explained once, after the list. Null when they differ, or there is but one. */
export function noteOnEach({ targets }: Plan): string | null {
  const notes = new Set(targets.map((target) => notesOnTarget(target).join(' ')));
  const areAlike = targets.length > 1 && targets.every((target) => 'release' in target) && notes.size === 1;
  return areAlike ? `For each of them: ${[...notes].join('')}` : null;
}

function explainMethod(target: Target): string[] {
  if ('release' in target) return [...explainSetback(target.release), ...explainRelease(target.release)];
  if ('task' in target) return explainTaskRestart(target.task);
  if ('app' in target) {
    return ['It is asked to quit, as with ⌘Q, and then reopened. It may ask you about unsaved work first.'];
  }
  return [];
}

/** What would do without ending it, as a sentence. */
export function describeGentlerWay(offer: Offer): string {
  return `There is a gentler way. ${describeOffers([offer]).join(' ')}`;
}

function explainTaskRestart(task: string): string[] {
  return [
    `Task ${task} is stopped and started again, and its files stay as they are.`,
    'An agent that can resume takes up its conversation, but a step that was under way is cut off.',
  ];
}

function explainSetback({ setback }: Release): string[] {
  return setback ? [`It may well free none: ${setback}.`] : [];
}

function explainPassword({ asks_for_password: asks, needs_capability: isUnderYama }: Release): string[] {
  if (!isUnderYama) return asks ? ['macOS may ask for your password first.'] : [];
  return [
    'This system lets a debugger attach only with your password. That one debugger gets the right, and no setting changes.',
  ];
}

function explainRelease(release: Release): string[] {
  const { route, why_no_debugger: why } = release;
  if (route === 'debugger') {
    const method =
      'Honk pauses it for a moment with a debugger and frees them. Then it carries on where it was.';
    const heir = release.only_inherited
      ? ['It only inherited them. What closed tabs left unread in them is dropped.']
      : [];
    return [method, ...heir, ...explainPassword(release)];
  }
  const how = why
    ? `Honk goes through Node’s inspector, since ${why}.`
    : 'Honk goes through Node’s inspector.';
  return [
    'It keeps running, but any output of finished commands that it has not read yet is lost.',
    `${how} That prints a few lines in its terminal, and opens a port on localhost for a moment.`,
  ];
}
