import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import type { Resume } from '../../../contract/remedies/details.ts';
import { describePids, foldAlike } from '../../../contract/remedies/folding.ts';
import {
  describeChange,
  describeGentlerWay,
  describeIntent,
  describePlanEffect,
  describeSession,
  noteOnEach,
  notesOnTarget,
  sessionsToList,
  warningsAbout,
} from '../../../contract/remedies/plan-wording.ts';
import type { Plan, Skipped } from '../../../contract/remedies/plan.ts';
import { hasFailed, type Attempt, type Result } from '../../../contract/remedies/result.ts';
import { gentlerOf, leftOf, resumeOf, sessionsOf, type Target } from '../../../contract/remedies/target.ts';
import {
  describeResult,
  describeSubject,
  notesOnAttempt,
  RESUME_LEAD,
} from '../../../contract/remedies/wording.ts';
import { describePlaces } from '../../../contract/terminals/wording.ts';
import { DETAIL, ITEM, type Page } from './page.ts';

/** `verb` is what the command does, as in "Nothing to clean". */
export function renderPlan(page: Page, plan: Plan, verb = 'end'): void {
  const { style } = page;
  if (plan.change) page.text(style.yellow(describeChange(plan)));
  if (plan.targets.length === 0) {
    page.text(style.bold(`Nothing to ${verb}.`));
    return renderSkipped(page, plan.skipped);
  }

  page.text(style.bold(`This would ${describeIntent(plan)}.`));
  const sharedNote = noteOnEach(plan);
  const saidOf = (target: Target): unknown => [
    target.reason,
    warningsAbout(target),
    notesOnTarget(target),
    resumeOf(target),
    sessionsOf(target),
  ];
  for (const copies of foldAlike(plan.targets, saidOf)) renderPlanned(page, copies, sharedNote === null);
  renderSkipped(page, plan.skipped);

  // Last, where it is still on the screen when the question comes.
  page.blank();
  if (sharedNote) page.text(sharedNote);
  page.text(describePlanEffect(plan));
  for (const copies of foldAlike(sessionsToList(plan), ({ fate }) => fate)) {
    const [{ name, fate }] = copies;
    page.text(`${name} (${describePids(copies)}) ${fate}`, ITEM);
  }
}

function renderPlanned(page: Page, copies: NonEmpty<Target>, hasOwnNotes: boolean): void {
  const { style } = page;
  const [target] = copies;
  renderTargets(page, copies, 'release' in target ? style.cyan('●') : style.red('●'), target.reason);
  for (const session of sessionsOf(target)) page.line(`${session.name}: ${describeSession(session)}`, DETAIL);
  for (const warning of warningsAbout(target)) page.text(style.yellow(warning), DETAIL);
  for (const note of hasOwnNotes ? notesOnTarget(target) : []) page.text(note, DETAIL);
  const gentler = gentlerOf(target);
  if (gentler) page.text(describeGentlerWay(gentler), DETAIL);
  renderWaysToFree(page, target);
  renderResume(page, resumeOf(target));
}

export function renderResult(page: Page, result: Result): void {
  const { style } = page;
  page.text(style.bold(`${describeResult(result)}.`));
  const saidOf = (attempt: Attempt): unknown => [attempt.summary, notesOnAttempt(attempt), resumeOf(attempt)];
  for (const copies of foldAlike(result.attempts, saidOf)) {
    const [attempt] = copies;
    const otherwise = hasFailed(attempt) ? style.red('✗') : style.dim('–');
    const mark = attempt.success ? style.green('✓') : otherwise;
    renderTargets(page, copies, mark, attempt.summary);
    for (const note of notesOnAttempt(attempt)) page.text(note, DETAIL);
    renderWaysToFree(page, attempt);
    renderResume(page, resumeOf(attempt));
  }
  if (result.attempts.length > 0 && result.before && result.after) {
    page.blank();
    page.text(`Terminals taken: ${result.after.total_ptys} (was ${result.before.total_ptys})`);
  }
  renderSkipped(page, result.skipped);
}

function renderTargets(page: Page, copies: NonEmpty<Target>, mark: string, note: string): void {
  const { style } = page;
  page.bullet(mark, `${style.bold(copies[0].name)} (${describePids(copies)}) ${note}`);
  const places = describePlaces(copies);
  if (places) page.text(places, DETAIL);
  // A person agrees to each of them, so no command is left out.
  for (const command of new Set(copies.map((each) => each.command))) page.line(style.dim(command), DETAIL);
}

function renderWaysToFree(page: Page, target: Target): void {
  for (const { what, run } of leftOf(target)) {
    if (!run) continue;
    page.text(`To free the ${what} too:`, DETAIL);
    page.command(run, DETAIL + ITEM);
  }
}

/** Says what the command does, since a bare one would be pasted as the cure. */
export function renderWayRound(page: Page, run: string[]): void {
  page.text(
    run.includes('clean') ? 'To end it all the same:' : 'To free its terminals all the same:',
    DETAIL,
  );
  page.command(run, DETAIL + ITEM);
}

function renderResume(page: Page, resume: Resume | undefined): void {
  if (!resume) return;
  page.text(RESUME_LEAD, DETAIL);
  page.shellLine(resume.line, DETAIL + ITEM);
}

function renderSkipped(page: Page, skipped: Skipped[]): void {
  if (skipped.length > 0) page.heading('Left alone');
  for (const each of foldSkipped(skipped)) {
    const others = each.others > 0 ? ` and ${each.others} more` : '';
    page.text(`${describeSubject(each)}${others}: ${each.reason}`, ITEM);
    if (each.place) page.text(page.style.dim(each.place), DETAIL);
    if (each.run) renderWayRound(page, each.run);
    renderResume(page, each.resume);
  }
}

/** Joins those that only one command can treat together, as the entries of a group leak are. */
function foldSkipped(skipped: Skipped[]): (Skipped & { others: number })[] {
  const alike = groupBy(skipped, (each) => each.run?.join(' ') ?? each);
  return [...alike.values()].map(([first, ...rest]) => ({ ...first, others: rest.length }));
}
