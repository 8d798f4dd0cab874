import { describeEffect } from '../../contract/leaks/wording.ts';
import type { Ending, Plan, Skipped, Target } from '../../contract/remedies/ending.ts';
import { describeAttempt, describeEnding } from '../../contract/remedies/wording.ts';
import { plural } from '../../contract/text/quantities.ts';
import type { Page } from './page.ts';

export function renderPlan(page: Page, plan: Plan): void {
  const { style } = page;
  if (plan.targets.length === 0) {
    page.text(style.bold('Nothing to clean.'));
  } else {
    page.text(style.bold(`This would end ${plural(plan.targets.length, 'process')}.`));
    for (const target of plan.targets) renderTarget(page, target, style.red('●'), target.reason);
    page.blank();
    page.text(describeEffect(plan));
    for (const { pid, pty, command } of plan.ends)
      page.line(style.dim(`PID ${pid} on ${pty}: ${command}`), 2);
  }
  renderSkipped(page, plan.skipped);
}

export function renderEnding(page: Page, ending: Ending): void {
  const { style } = page;
  page.text(style.bold(`${describeEnding(ending)}.`));
  for (const attempt of ending.killed) {
    renderTarget(
      page,
      attempt,
      attempt.success ? style.green('✓') : style.red('✗'),
      describeAttempt(attempt),
    );
  }
  if (ending.killed.length > 0) {
    page.blank();
    page.text(`PTYs in use: ${ending.after.total_ptys} (was ${ending.before.total_ptys})`);
  }
  renderSkipped(page, ending.skipped);
}

function renderTarget(page: Page, { name, pid, command }: Target, mark: string, note: string): void {
  page.bullet(mark, `${page.style.bold(name)} (PID ${pid}) ${note}`);
  page.line(page.style.dim(command), 4);
}

function renderSkipped(page: Page, skipped: Skipped[]): void {
  if (skipped.length > 0) page.heading('Left alone');
  for (const { pid, command, reason, run } of skipped) {
    page.text(`PID ${pid}: ${reason}`, 2);
    if (command) page.line(page.style.dim(command), 4);
    if (run) page.command(run, 4);
  }
}
