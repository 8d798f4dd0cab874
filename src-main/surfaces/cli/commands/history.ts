import { ACTORS } from '../../../contract/audit/actors.ts';
import { groupBy } from '../../../contract/collections.ts';
import {
  describeMemoryPeak,
  describePeak,
  describeUnmeasured,
  type Recap,
} from '../../../contract/monitor/history.ts';
import { describeClock, describeDay } from '../../../contract/text/quantities.ts';
import { findMonitors } from '../../../core/monitor/control.ts';
import { history } from '../../../core/operations/history.ts';
import { ifPossible } from '../../../system/log.ts';
import { durationMs } from '../catalog/monitor.ts';
import { EXIT, ptyStep, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';
import type { Page } from '../render/page.ts';

/** Under the title, past the time and the kind. */
const BODY_INDENT = 19;
const KIND_WIDTH = 8;

export async function run({ since }: { since: string }): Promise<CommandResult> {
  const span = durationMs(since);
  const recap = await history.run({ since_ms: span }, await commandContext('history'));
  // Only a hint depends on it, so a monitor that is stuck does not hide the history.
  const monitors = await ifPossible('ask whether a monitor is watching', findMonitors);
  const watch = ptyStep('Nothing is watching now. Start the background monitor', 'daemon', '--start');
  const isUnreadable = recap.peak === null && recap.warnings.length > 0;
  const summary = isUnreadable ? 'The history could not be read' : describePeak(recap);
  return {
    code: isUnreadable ? 'unreadable' : 'ok',
    summary,
    exitCode: isUnreadable ? EXIT.system : EXIT.ok,
    facts: recap,
    next: monitors?.inCharge === null ? [watch] : [],
    render(page) {
      page.text(page.style.bold(`${summary}.`));
      const unmeasured = describeUnmeasured(recap);
      page.text(`That is for the last ${since.trim()}.${unmeasured ? ` ${unmeasured}.` : ''}`);
      const memory = describeMemoryPeak(recap);
      if (memory) page.text(`${memory}.`);
      for (const warning of recap.warnings) page.text(page.style.yellow(`Warning: ${warning}`));
      if (recap.events.length === 0 && !isUnreadable) {
        page.text('Honk recorded no alert and no hang, and did nothing.');
      }
      renderEvents(page, recap);
    },
  };
}

function renderEvents(page: Page, { events }: Recap): void {
  for (const [day, ofDay] of groupBy(events, ({ at }) => describeDay(Date.parse(at)))) {
    page.heading(day);
    for (const event of ofDay) {
      const { at, actor, title, body } = event;
      page.labelled(`  ${describeClock(Date.parse(at))}  ${labelOf(event).padEnd(KIND_WIDTH)}  `, title);
      page.text(page.style.dim(actor ? `${ACTORS[actor]}. ${body}` : body), BODY_INDENT);
    }
  }
}

function labelOf({ kind, severity, is_end: isEnd, is_snooze: isSnooze }: Recap['events'][number]): string {
  if (isEnd) return 'over';
  if (isSnooze) return 'snooze';
  if (kind === 'remedy') return severity === 'info' ? 'action' : 'failed';
  return severity === 'critical' ? 'critical' : kind;
}
