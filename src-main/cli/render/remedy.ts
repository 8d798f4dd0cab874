import { describeEffect } from '../../contract/leaks/wording.ts';
import type { Plan, Skipped, Target } from '../../contract/remedies/plan.ts';
import type { Result } from '../../contract/remedies/result.ts';
import { describeResult } from '../../contract/remedies/wording.ts';
import { plural } from '../../contract/text/quantities.ts';
import { DETAIL, ITEM } from './indents.ts';
import type { Page } from './page.ts';

export function renderPlan(page: Page, plan: Plan): void {
  const { style } = page;
  if (plan.targets.length === 0) {
    page.text(style.bold('Nothing to clean.'));
  } else {
    page.text(
      style.bold(`This would ${plan.manner.verb.toLowerCase()} ${plural(plan.targets.length, 'process')}.`),
    );
    for (const target of plan.targets) renderTarget(page, target, style.red('●'), target.reason);
    page.blank();
    page.text(describeEffect(plan));
    for (const { pid, pty, command } of plan.ends) {
      page.line(style.dim(`PID ${pid} on ${pty}: ${command}`), ITEM);
    }
  }
  renderSkipped(page, plan.skipped);
}

export function renderResult(page: Page, result: Result): void {
  const { style } = page;
  page.text(style.bold(`${describeResult(result)}.`));
  for (const attempt of result.attempts) {
    const mark = attempt.success ? style.green('✓') : style.red('✗');
    renderTarget(page, attempt, mark, attempt.summary);
  }
  if (result.attempts.length > 0) {
    page.blank();
    page.text(`PTYs in use: ${result.after.total_ptys} (was ${result.before.total_ptys})`);
  }
  renderSkipped(page, result.skipped);
}

function renderTarget(page: Page, { name, pid, command }: Target, mark: string, note: string): void {
  page.bullet(mark, `${page.style.bold(name)} (PID ${pid}) ${note}`);
  page.line(page.style.dim(command), DETAIL);
}

function renderSkipped(page: Page, skipped: Skipped[]): void {
  if (skipped.length > 0) page.heading('Left alone');
  for (const { pid, command, reason, run } of skipped) {
    page.text(`PID ${pid}: ${reason}`, ITEM);
    if (command) page.line(page.style.dim(command), DETAIL);
    if (run) page.command(run, DETAIL);
  }
}
