import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import {
  describeChange,
  describeIntent,
  describePlanEffect,
  warningsAbout,
} from '../../../contract/remedies/plan-wording.ts';
import type { Plan, Skipped } from '../../../contract/remedies/plan.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import type { Member, TreeTarget } from '../../../contract/remedies/target.ts';
import { describeResult, describeSubject, notesOnAttempt } from '../../../contract/remedies/wording.ts';
import { describePorts } from '../../../contract/text/quantities.ts';
import { DETAIL, ITEM, type Page } from './page.ts';
import { renderWayRound } from './remedy.ts';

/** A browser has dozens. The first few show what a tree is, and the JSON has them all. */
const MAX_MEMBERS = 8;
/** Of a result, and of what is left alone. A plan lists every kind, since that is what a person agrees to. */
const MAX_ENTRIES = 10;

export function renderEndingPlan(page: Page, plan: Plan): void {
  const { style } = page;
  const trees = plan.targets.filter((target) => 'members' in target);
  if (plan.change) page.text(style.yellow(describeChange(plan)));
  page.text(style.bold(trees.length > 0 ? `This would ${describeIntent(plan)}.` : 'Nothing to end.'));

  const alike = groupBy(trees, (each) =>
    JSON.stringify([each.place, each.command, each.reason, each.ports, warningsAbout(each)]),
  );
  // Last, where they are still on the screen when the question comes.
  const warnedLast = [...alike.values()].toSorted(
    ([a], [b]) => warningsAbout(a).length - warningsAbout(b).length,
  );
  for (const copies of warnedLast) {
    const [tree] = copies;
    const holds = tree.ports.length > 0 ? `, and holds ${describePorts(tree.ports)}` : '';
    page.bullet(style.red('●'), `${describeCopies(page, copies)} ${tree.reason}${holds}`);
    if (tree.place) page.text(tree.place, DETAIL);
    renderMembers(page, tree.members);
    for (const warning of warningsAbout(tree)) page.text(style.yellow(warning), DETAIL);
  }
  renderSkipped(page, plan.skipped);
  if (trees.length === 0) return;
  page.blank();
  page.text(describePlanEffect(plan));
}

export function renderEnding(page: Page, result: Result): void {
  const { style } = page;
  page.text(style.bold(`${describeResult(result)}.`));
  const trees = result.attempts.filter((attempt) => 'members' in attempt);
  const alike = groupBy(trees, (each) =>
    JSON.stringify([each.name, each.place, each.summary, notesOnAttempt(each)]),
  );
  const failedFirst = [...alike.values()].toSorted(([a], [b]) => Number(a.success) - Number(b.success));
  for (const copies of failedFirst.slice(0, MAX_ENTRIES)) {
    const [attempt] = copies;
    const mark = attempt.success ? style.green('✓') : style.red('✗');
    page.bullet(mark, `${describeCopies(page, copies)} ${attempt.summary}`);
    renderMembers(
      page,
      (attempt.survivors ?? []).map((member) => ({ ...member, depth: 0 })),
    );
    for (const note of notesOnAttempt(attempt)) page.text(note, DETAIL);
  }
  renderRest(page, failedFirst.slice(MAX_ENTRIES).flat().length, ITEM);
  renderSkipped(page, result.skipped);
}

/** The subject of a sentence about one of them, whose verb is then singular. */
function describeCopies({ style }: Page, [{ name, pid }, ...others]: NonEmpty<TreeTarget>): string {
  if (others.length === 0) return `${style.bold(name)} (PID ${pid})`;
  return `Each of ${others.length + 1} copies of ${style.bold(name)} (PID ${pid} and ${others.length} more)`;
}

function renderMembers(page: Page, members: Member[]): void {
  for (const { pid, command, depth } of members.slice(0, MAX_MEMBERS)) {
    page.line(page.style.dim(`${pid} ${command}`), DETAIL + Math.min(depth, MAX_MEMBERS) * ITEM);
  }
  renderRest(page, members.length - MAX_MEMBERS, DETAIL);
}

function renderSkipped(page: Page, skipped: Skipped[]): void {
  if (skipped.length > 0) page.heading('Left alone');
  const alike = [...groupBy(skipped, ({ name, reason }) => `${name} ${reason}`).values()];
  for (const [first, ...others] of alike.slice(0, MAX_ENTRIES)) {
    const rest = others.length > 0 ? ` and ${others.length} more` : '';
    page.text(`${describeSubject(first)}${rest}: ${first.reason}`, ITEM);
    if (first.run && others.length === 0) renderWayRound(page, first.run);
  }
  renderRest(page, alike.slice(MAX_ENTRIES).flat().length, ITEM);
}

function renderRest(page: Page, count: number, indent: number): void {
  if (count > 0) page.text(page.style.dim(`and ${count} more; --json lists all`), indent);
}
