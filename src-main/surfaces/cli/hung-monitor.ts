import { describeCause, type App } from '../../contract/hung/hung.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { plural } from '../../contract/text/quantities.ts';
import { createScanner, type Scanner } from '../../core/processes/scanner.ts';
import { diagnose } from '../../features/hung/diagnosis.ts';
import { followApps } from '../../features/hung/follow.ts';
import { isIgnored } from '../../features/hung/ignore-list.ts';
import { loadSettings } from '../../settings/load.ts';
import { Page, type OutputFlags } from './render/page.ts';
import { clockTime, interruption } from './streaming.ts';

export const HUNG_EXIT = { none: 0, hung: 1, notCovered: 2 } as const;

export interface HungFlags extends OutputFlags {
  monitor?: boolean;
  list?: boolean;
  sample?: boolean;
  interval: number;
  pid?: number[];
  name?: string[];
}

/** Naming an app beats the ignore list. */
export function selection({ pid: pids = [], name: names = [] }: HungFlags): (app: App) => boolean {
  const { settings, problem } = loadSettings();
  if (problem) process.stderr.write(`honk: ${problem}\n`);
  if (pids.length + names.length === 0) return (app) => !isIgnored(app, settings.hung.ignore);
  return (app) =>
    pids.includes(app.pid) ||
    names.some((name) =>
      [app.name, app.bundle_id].some((each) => each?.toLowerCase().includes(name.toLowerCase())),
    );
}

/** A report that cannot be had must not hide the hang itself. */
export async function sample(scanner: Scanner, app: App): Promise<string | undefined> {
  try {
    return await diagnose(scanner, app);
  } catch (error) {
    process.stderr.write(`honk: no diagnosis of ${app.name}: ${errorMessage(error)}\n`);
    return undefined;
  }
}

export async function monitorApps(flags: HungFlags): Promise<number> {
  const stopping = new AbortController();
  void interruption().then(() => stopping.abort());
  const page = new Page(process.stdout, flags);
  const { style } = page;
  const print = (fields: { event: string } & Record<string, unknown>, text: string): void => {
    const timestamp = new Date().toISOString();
    if (flags.json) process.stdout.write(`${JSON.stringify({ timestamp, ...fields })}\n`);
    else page.text(`${style.dim(`[${clockTime(timestamp)}]`)} ${text.trim()}`);
  };
  const labels = {
    became_hung: style.red('HUNG  '),
    became_responsive: style.green('OK    '),
    process_exited: style.dim('EXITED'),
  };

  const scanner = await createScanner();
  const isSelected = selection(flags);
  let hungCount = 0;
  let lastCoverage: string | null = null;
  let wasEverCovered = false;
  for await (const { report, events } of followApps(scanner, flags.interval, stopping.signal)) {
    const { apps: _apps, ...status } = report;
    if (lastCoverage === null) {
      print({ event: 'monitor_start', interval: flags.interval, ...status }, status.coverage_detail);
    } else if (status.coverage !== lastCoverage) {
      print({ event: 'coverage_changed', ...status }, status.coverage_detail);
    }
    lastCoverage = status.coverage;
    if (status.coverage !== 'none') wasEverCovered = true;
    if (!wasEverCovered) break;

    for (const { event, app } of events.filter((each) => isSelected(each.app))) {
      const hangs = event === 'became_hung';
      if (hangs) hungCount++;
      const file = hangs && flags.sample ? await sample(scanner, app) : undefined;
      const { pid, name, bundle_id, cause } = app;
      const why = hangs ? describeCause(app) : '';
      print(
        { event, pid, name, bundle_id, cause, report: file },
        `${labels[event]} ${name} (PID ${pid}) ${why} ${file ?? ''}`,
      );
    }
  }
  print({ event: 'monitor_stop', hung_count: hungCount }, `Stopped, after ${plural(hungCount, 'hang')}.`);
  if (lastCoverage !== null && !wasEverCovered) return HUNG_EXIT.notCovered;
  return hungCount > 0 ? HUNG_EXIT.hung : HUNG_EXIT.none;
}
