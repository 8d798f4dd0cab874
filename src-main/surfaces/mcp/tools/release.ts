import type { Skipped } from '../../../contract/remedies/plan.ts';
import type { Attempt, Result } from '../../../contract/remedies/result.ts';
import { leftOf } from '../../../contract/remedies/target.ts';
import { describeLeft } from '../../../contract/remedies/wording.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Tool } from '../tool.ts';

const MAX_PROCESSES = 5;

export const releaseTool: Tool<Result> = {
  name: 'release',
  title: 'Release leaked terminals',
  description:
    'Takes leaked pseudo-terminals (PTYs) back from coding agents that are leaking them, which may include you. Each agent is paused for a moment and carries on. It ends no process, and leaves every terminal that is in use. It takes a few seconds.',
  isReadOnly: false,

  present(result) {
    const attempts = firstFew(result.attempts, MAX_PROCESSES);
    const skipped = firstFew(result.skipped, MAX_PROCESSES);
    const hasFreed = result.freed_ptys > 0;
    const fellShort = result.skipped.length > 0 || result.attempts.some(({ success }) => !success);
    return {
      summary: summarise(result),
      next: [
        ...(hasFreed ? ['Try again what needed a terminal.'] : []),
        ...(fellShort || !hasFreed
          ? ['Call the tool status, which says what is left and what the user can do.']
          : []),
      ],
      data: {
        freed_ptys: result.freed_ptys,
        ptys_before: result.before?.total_ptys,
        ptys_after: result.after?.total_ptys,
        released: attempts.shown.map(describeAttempt),
        released_omitted: attempts.omitted,
        skipped: skipped.shown.map(describeSkipped),
        skipped_omitted: skipped.omitted,
      },
      isError: fellShort && !hasFreed,
    };
  },
};

function summarise({ attempts, skipped, freed_ptys: freed, after }: Result): string {
  if (attempts.length + skipped.length === 0) return 'Honk sees no leak, so nothing was freed.';
  const failures = attempts.filter(({ success }) => !success).length;
  return [
    freed > 0 ? `Freed ${plural(freed, 'terminal')} without ending anything.` : 'No terminal was freed.',
    `In use now: ${after?.total_ptys}.`,
    ...(failures > 0 ? [`It did not work for ${plural(failures, 'process')}; released says why.`] : []),
    ...(skipped.length > 0
      ? [`Honk left ${plural(skipped.length, 'process')} alone; skipped says why.`]
      : []),
  ].join(' ');
}

function describeAttempt(attempt: Attempt): Record<string, unknown> {
  const { pid, name, success, summary } = attempt;
  const paused_ms = 'release' in attempt ? attempt.paused_ms : undefined;
  const left = leftOf(attempt).map(describeLeft);
  return { pid, name: label(name), success, outcome: summary, paused_ms, left };
}

function describeSkipped({ pid, name, reason }: Skipped): Record<string, unknown> {
  return { pid, name: name && label(name), reason };
}
