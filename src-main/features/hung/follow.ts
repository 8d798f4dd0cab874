import type { App } from '../../contract/hung/hung.ts';
import type { Scanner } from '../../core/processes/scanner.ts';
import { isRunning } from '../../core/remedies/signal.ts';
import { supervise, type Report } from './source.ts';
import { platformSource } from './sources/platform.ts';
import { Tracker, type HungEvent, type Tracked } from './tracker.ts';

/** The monitor's own interval. A single scan ends at its first report, so this mostly times a stall. */
const SINGLE_SCAN_INTERVAL_SECS = 3;

export interface Update {
  report: Report;
  events: HungEvent[];
  tracked: Tracked[];
}

/** Follows this machine's apps until the signal aborts. */
export async function* followApps(
  scanner: Pick<Scanner, 'identify'>,
  intervalSecs: number,
  signal: AbortSignal,
  earlier: Tracked[] = [],
): AsyncGenerator<Update> {
  const tracker = new Tracker(intervalSecs, earlier);
  for await (const report of supervise(platformSource, intervalSecs, signal)) {
    const exited: App[] = [];
    for (const app of tracker.missingFrom(report.apps)) {
      // One that cannot be told is asked about again with the next report.
      if ((await isRunning(scanner, app)) === false) exited.push(app);
    }
    const events = tracker.update(report.coverage === 'none' ? null : report.apps, exited, Date.now());
    yield { report, events, tracked: tracker.tracked };
  }
}

export async function scanApps(): Promise<Report> {
  const neverAborted = new AbortController().signal;
  for await (const report of supervise(platformSource, SINGLE_SCAN_INTERVAL_SECS, neverAborted)) {
    return report;
  }
  throw new Error('The source of hung apps ended without a report.');
}
