import { EVERYTHING } from '../../../contract/monitor/findings.ts';
import { PAUSE_HOLDS, pausedUntil } from '../../../contract/monitor/pause.ts';
import type { StatusLine } from '../../../contract/monitor/status.ts';
import { findMonitors } from '../../../core/monitor/control.ts';
import { machineStatus } from '../../../core/operations/status.ts';
import type { CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';

const WORST_FIRST: StatusLine['health'][] = ['critical', 'attention', 'ok', 'unknown'];

export async function run(): Promise<CommandResult> {
  const { lines, warnings: ofScan } = await machineStatus.run(undefined, await commandContext('status'));
  const warnings = [...ofScan, ...(await warnOfPause())];
  const facts = { lines, warnings };
  const byNeed = WORST_FIRST.flatMap((health) => lines.filter((line) => line.health === health));
  const next = byNeed.flatMap((line) => line.next ?? []).slice(0, 1);
  return {
    code: 'ok',
    summary: lines.map(({ summary }) => summary).join('. '),
    facts,
    next,
    render(page) {
      const { style } = page;
      const marks = {
        ok: style.green('✓'),
        attention: style.yellow('!'),
        critical: style.red('✗'),
        unknown: style.dim('?'),
      };
      const width = Math.max(...lines.map(({ topic }) => topic.length));
      for (const warning of warnings) page.text(style.yellow(`Warning: ${warning}`));
      for (const { topic, health, summary } of lines) {
        page.labelled(`${marks[health]} ${style.bold(topic.padEnd(width))}  `, `${summary}.`);
      }
    },
  };
}

async function warnOfPause(): Promise<string[]> {
  const monitors = await findMonitors();
  const until = monitors.inCharge && monitors[monitors.inCharge]?.snoozed?.[EVERYTHING];
  return until ? [`${pausedUntil(until)}. ${PAUSE_HOLDS}.`] : [];
}
