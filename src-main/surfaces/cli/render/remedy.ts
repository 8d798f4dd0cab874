import { groupBy } from '../../../contract/collections.ts';
import type { Resume } from '../../../contract/remedies/details.ts';
import {
  describeChange,
  describeIntent,
  describePlanEffect,
  describeSession,
  noteOnEach,
  notesOnTarget,
  sessionsToList,
  warningsAbout,
} from '../../../contract/remedies/plan-wording.ts';
import type { Plan, Skipped } from '../../../contract/remedies/plan.ts';
import { hasFailed, type Result } from '../../../contract/remedies/result.ts';
import { leftOf, resumeOf, sessionsOf, type Target } from '../../../contract/remedies/target.ts';
import {
  describeResult,
  describeSubject,
  notesOnAttempt,
  RESUME_LEAD,
} from '../../../contract/remedies/wording.ts';
import { DETAIL, ITEM, type Page } from './page.ts';

/** `verb` is the command's own name. */
export function renderPlan(page: Page, plan: Plan, verb = 'clean'): void {
  const { style } = page;
  if (plan.change) page.text(style.yellow(describeChange(plan)));
  if (plan.targets.length === 0) {
    page.text(style.bold(`Nothing to ${verb}.`));
  } else {
    page.text(style.bold(`This would ${describeIntent(plan)}.`));
    const sharedNote = noteOnEach(plan);
    for (const target of plan.targets) {
      renderTarget(page, target, 'release' in target ? style.cyan('●') : style.red('●'), target.reason);
      for (const session of sessionsOf(target)) {
        page.line(`${session.name}: ${describeSession(session)}`, DETAIL);
      }
      for (const warning of warningsAbout(target)) page.text(style.yellow(warning), DETAIL);
      for (const note of sharedNote ? [] : notesOnTarget(target)) page.text(note, DETAIL);
      renderWaysToFree(page, target);
      renderResume(page, resumeOf(target));
    }
    page.blank();
    if (sharedNote) page.text(sharedNote);
    page.text(describePlanEffect(plan));
    for (const session of sessionsToList(plan)) {
      page.line(`${describeSubject(session)} ${session.fate}`, ITEM);
    }
  }
  renderSkipped(page, plan.skipped);
}

export function renderResult(page: Page, result: Result): void {
  const { style } = page;
  page.text(style.bold(`${describeResult(result)}.`));
  for (const attempt of result.attempts) {
    const otherwise = hasFailed(attempt) ? style.red('✗') : style.dim('–');
    const mark = attempt.success ? style.green('✓') : otherwise;
    renderTarget(page, attempt, mark, attempt.summary);
    for (const note of notesOnAttempt(attempt)) page.text(note, DETAIL);
    renderWaysToFree(page, attempt);
    renderResume(page, resumeOf(attempt));
  }
  if (result.attempts.length > 0 && result.before && result.after) {
    page.blank();
    page.text(`PTYs in use: ${result.after.total_ptys} (was ${result.before.total_ptys})`);
  }
  renderSkipped(page, result.skipped);
}

function renderTarget(page: Page, { name, pid, place, command }: Target, mark: string, note: string): void {
  page.bullet(mark, `${page.style.bold(name)} (PID ${pid}) ${note}`);
  if (place) page.text(place, DETAIL);
  page.line(page.style.dim(command), DETAIL);
}

function renderWaysToFree(page: Page, target: Target): void {
  for (const { what, run } of leftOf(target)) {
    if (!run) continue;
    page.text(`For the ${what}:`, DETAIL);
    page.command(run, DETAIL + ITEM);
  }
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
    if (each.run) page.command(each.run, DETAIL);
    renderResume(page, each.resume);
  }
}

/** Joins those that only one command can treat together, as the entries of a group leak are. */
function foldSkipped(skipped: Skipped[]): (Skipped & { others: number })[] {
  const alike = groupBy(skipped, (each) => each.run?.join(' ') ?? each);
  return [...alike.values()].map(([first, ...rest]) => ({ ...first, others: rest.length }));
}
