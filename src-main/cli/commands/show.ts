import type { NextStep } from '../../contract/cli/envelope.ts';
import type { Usage } from '../../contract/leaks/usage.ts';
import { plural } from '../../contract/text/quantities.ts';
import { createScanner } from '../../leaks/scanner.ts';
import * as operations from '../../operations/usage.ts';
import { ptyStep, type CommandResult } from '../command-result.ts';

/** Any more would push the findings off the screen. */
const MAX_SUGGESTIONS = 3;

export async function run({ threshold }: { threshold?: number }): Promise<CommandResult> {
  const scanner = await createScanner({ threshold });
  const usage = await operations.usage.run(undefined, { scanner, route: 'show' });
  const leaks = usage.suspected_leaks.length;
  const found = `Found ${plural(usage.total_ptys, 'PTY')} across ${plural(usage.process_count, 'process')}`;
  return {
    code: 'ok',
    summary: leaks ? `${found}, with ${plural(leaks, 'suspected leak')}` : found,
    facts: usage,
    next: nextSteps(usage, threshold === undefined ? [] : ['--threshold', String(threshold)]),
    render: async (page) => (await import('../render/usage.ts')).renderUsage(page, usage),
  };
}

function nextSteps({ suspected_leaks: findings }: Usage, sameFlags: string[]): NextStep[] {
  const canClean = findings.some(({ action }) => action === 'clean');
  return [
    ...(canClean ? [ptyStep('Clean up what is safe to end', 'clean', ...sameFlags)] : []),
    ...findings
      .filter(({ action }) => action === 'manual')
      .slice(0, MAX_SUGGESTIONS)
      .map(({ name, pid }) =>
        ptyStep(`See what ending ${name} would do`, 'clean', '--plan', '--pid', String(pid)),
      ),
  ];
}
