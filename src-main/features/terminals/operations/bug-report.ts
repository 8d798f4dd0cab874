import { isSameProcess, processRefSchema, type ProcessRef } from '../../../contract/processes/process.ts';
import { bugReportSchema } from '../../../contract/terminals/bug-report.ts';
import type { OwnerSample } from '../../../contract/terminals/history.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { withHistory } from '../../../core/monitor/history/history.ts';
import { operation } from '../../../core/operations/operation.ts';
import { readAuditBackTo } from '../../../core/remedies/audit.ts';
import { logFailure } from '../../../system/log.ts';
import { assess } from '../assessment/closer-look.ts';
import { makeBugReport } from '../bug-report/bug-report.ts';
import type { Count } from '../bug-report/growth.ts';
import { PoolHistory } from '../history/pool-history.ts';

/** A report for a leaker's makers. Without a `start_id`, it is of whatever has that PID now. */
export const bugReport = operation({
  surfaces: ['cli', 'dashboard'],
  request: processRefSchema.partial({ start_id: true }),
  response: bugReportSchema,
  async run(wanted, { scanner }) {
    const since = Date.now() - DAY_MS;
    return makeBugReport(await assess(await scanner.scan()), wanted, async (subject) => {
      const samples = readTrend(subject, since);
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

function readTrend(subject: ProcessRef, since: number): OwnerSample[] {
  return withHistory((history) => {
    const samples = new PoolHistory(history).trendOf(subject, since);
    for (const warning of history.warnings) logFailure('Could not measure the growth', warning);
    return samples;
  });
}
