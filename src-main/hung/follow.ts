import type { App } from '../contract/hung/hung.ts';
import type { Scanner } from '../leaks/scanner.ts';
import { supervise, type Report } from './source.ts';
import { platformSource } from './sources/platform.ts';
import { Tracker, type HungEvent, type Tracked } from './tracker.ts';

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
): AsyncGenerator<Update> {
  const tracker = new Tracker(intervalSecs);
  for await (const report of supervise(platformSource, intervalSecs, signal)) {
    const exited: App[] = [];
    for (const app of tracker.missingFrom(report.apps)) {
      // When it cannot be told, it is asked again with the next report.
      if ((await scanner.identify(app.pid).catch(() => app.start_id)) !== app.start_id) exited.push(app);
    }
    const events = tracker.update(report.coverage === 'none' ? null : report.apps, exited, Date.now());
    yield { report, events, tracked: tracker.tracked };
  }
}

export async function scanApps(): Promise<Report> {
  for await (const report of supervise(platformSource, 3, new AbortController().signal)) return report;
  throw new Error('The source of hung apps ended without a report.');
}
