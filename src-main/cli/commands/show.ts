import type { NextStep } from '../../contract/cli/envelope.ts';
import { groupFindings } from '../../contract/leaks/finding-groups.ts';
import { isAllClear } from '../../contract/leaks/pool.ts';
import type { Usage } from '../../contract/leaks/usage.ts';
import { headline } from '../../contract/monitor/wording.ts';
import { describeSubject } from '../../contract/remedies/wording.ts';
import { plural } from '../../contract/text/quantities.ts';
import { createScanner } from '../../leaks/scanner.ts';
import * as operations from '../../operations/usage.ts';
import { ptyStep, type CommandResult } from '../command-result.ts';

/** Any more would push the findings off the screen. */
const MAX_SUGGESTIONS = 3;

export async function run({ threshold }: { threshold?: number }): Promise<CommandResult> {
  const scanner = await createScanner({ threshold });
  const usage = await operations.usage.run(undefined, { scanner, route: 'show' });
  return {
    code: 'ok',
    summary: summarise(usage),
    facts: usage,
    next: nextSteps(usage, threshold === undefined ? [] : ['--threshold', String(threshold)]),
    render: async (page) => (await import('../render/usage.ts')).renderUsage(page, usage),
  };
}

function summarise(usage: Usage): string {
  const leaks = usage.suspected_leaks.length;
  const found = `Found ${plural(usage.total_ptys, 'PTY')} across ${plural(usage.process_count, 'process')}`;
  if (leaks > 0) return `${found}, with ${plural(leaks, 'suspected leak')}`;
  return isAllClear(usage) ? found : `${found}. ${headline(usage)}`;
}

function nextSteps({ suspected_leaks: findings }: Usage, sameFlags: string[]): NextStep[] {
  const canClean = findings.some(({ action }) => action === 'clean');
  return [
    ...(canClean ? [ptyStep('Clean up what is safe to end', 'clean', ...sameFlags)] : []),
    ...groupFindings(findings)
      .filter(({ lead }) => lead.action === 'manual')
      .slice(0, MAX_SUGGESTIONS)
      .map(({ lead, members }) => {
        const pids = members.flatMap(({ pid }) => ['--pid', String(pid)]);
        const whom = members.length > 1 ? `the ${lead.name} group` : describeSubject(lead);
        return ptyStep(`See what ending ${whom} would do`, 'clean', '--plan', ...pids);
      }),
  ];
}
