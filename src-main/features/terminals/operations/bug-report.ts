import { existsSync } from 'node:fs';
import type { OwnerSample } from '../../../contract/monitor/history.ts';
import { isSameProcess, processRefSchema, type ProcessRef } from '../../../contract/processes/process-ref.ts';
import { bugReportSchema } from '../../../contract/terminals/bug-report.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { operation } from '../../../core/operations/operation.ts';
import { readAuditBackTo } from '../../../core/remedies/audit.ts';
import { logFailure } from '../../../system/log.ts';
import { stateFile } from '../../../system/paths.ts';
import type { Count } from '../bug-report/growth.ts';

/** A report for a leaker's makers. Without a `start_id`, it is of whatever has that PID now. */
export const bugReport = operation({
  surfaces: ['cli', 'dashboard'],
  request: processRefSchema.partial({ start_id: true }),
  response: bugReportSchema,
  async run(wanted, { scanner, monitor }) {
    // The daemon loads this file and never runs this.
    const { makeBugReport } = await import('../bug-report/bug-report.ts');
    const since = Date.now() - DAY_MS;
    return makeBugReport(await scanner.scan(), wanted, async (subject) => {
      const samples = monitor ? monitor.history.trendOf(subject, since) : await readTrend(subject, since);
      return samples.length > 0 ? samples : countsBeforeReleases(subject, since);
    });
  },
});

/** With no monitor, only the audit trail knows what a process held before it was released. */
function countsBeforeReleases(subject: ProcessRef, since: number): Count[] {
  const releases = readAuditBackTo(since).filter((entry) => entry.given_up && isSameProcess(entry, subject));
  return releases.flatMap(({ time, pty_count: before, given_up: taken = 0 }) => [
    { time: Date.parse(time), ptys: before },
    { time: Date.parse(time), ptys: before - taken },
  ]);
}

/** What a monitor in another process has recorded. */
async function readTrend(subject: ProcessRef, since: number): Promise<OwnerSample[]> {
  if (!existsSync(stateFile('history'))) return [];
  const { History } = await import('../../../core/monitor/history/history.ts');
  const history = new History(stateFile('history'), { mayRepair: false });
  const samples = history.trendOf(subject, since);
  for (const warning of history.warnings) logFailure('Could not measure the growth', warning);
  history.close();
  return samples;
}
