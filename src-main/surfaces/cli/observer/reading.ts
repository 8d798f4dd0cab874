import type { Span } from '../../../contract/monitor/history.ts';
import type { Cache } from '../../../contract/terminals/cache.ts';
import type { Sample } from '../../../contract/terminals/history.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { describeDuration } from '../../../contract/text/quantities.ts';
import { MINUTE_MS, SECOND_MS } from '../../../contract/units.ts';
import { ask, findMonitors } from '../../../core/monitor/control.ts';
import { History } from '../../../core/monitor/history/history.ts';
import { chartOf } from '../../../features/terminals/history/chart.ts';
import { PoolHistory } from '../../../features/terminals/history/pool-history.ts';
import { stateFile } from '../../../system/paths.ts';
import { readCache } from '../read-cache.ts';

/** More than most terminals have columns. */
const CHART_POINTS = 300;

export interface Reading {
  time: number;
  cache: Cache | null;
  samples: Sample[];
  /** When a monitor was watching. */
  measured: Span[];
  /** Who is watching, in words; null when nobody is. */
  monitor: string | null;
  warnings: string[];
}

const history = new PoolHistory(new History(stateFile('history'), { mayRepair: false }));

export async function takeReading(minutes: number, rescan = false): Promise<Reading> {
  const warnings: string[] = [];
  let monitor: string | null = null;
  let cache: Cache | null = null;
  try {
    const monitors = await findMonitors();
    const { inCharge } = monitors;
    if (inCharge && rescan) await ask(inCharge, 'rescan');
    if (inCharge) monitor = `${inCharge} (PID ${monitors[inCharge]?.pid})`;
    else warnings.push('Nothing is watching. Run: honk watchdog pty daemon --start');

    const read = readCache();
    if (read === 'missing') {
      warnings.push('There is no cache yet; the monitor writes it at each scan.');
    } else if (read === 'corrupt') {
      warnings.push('The cache is corrupt; the monitor replaces it at its next scan.');
    } else {
      cache = read;
    }
  } catch (error) {
    warnings.push(errorMessage(error));
  }

  const time = Date.now();
  const ageSecs = cache ? (time - Date.parse(cache.timestamp)) / SECOND_MS : 0;
  const isStale = cache !== null && ageSecs > 2 * cache.scan_interval;
  if (isStale) warnings.push(`The cache is stale: its scan was ${describeDuration(ageSecs)} ago.`);
  const span = minutes * MINUTE_MS;
  const { samples } = chartOf(history, span, CHART_POINTS);
  const isUpToDate = monitor !== null && cache !== null && !isStale;
  // Between its scans, a monitor still reads the pool's count each second.
  const sinceLastScan = isUpToDate ? [{ start: time - ageSecs * SECOND_MS, end: time }] : [];
  const measured = [...history.measuredWithin(time - span, time), ...sinceLastScan];
  const before = history.sample('last', 0, time - span) ?? [];
  warnings.push(...(cache?.warnings ?? []));
  return { time, cache, samples: [before, samples].flat(), measured, monitor, warnings };
}
