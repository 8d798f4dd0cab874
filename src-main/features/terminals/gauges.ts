import type { Forecast } from '../../contract/terminals/history.ts';
import { countsOfMachine } from '../../contract/terminals/states.ts';
import type { Usage } from '../../contract/terminals/usage.ts';
import type { Gauge } from '../../core/monitor/outlets/metrics-text.ts';

/** Each program is a time series of its own, which Prometheus has to keep. */
const MAX_PROGRAMS = 20;

export function gaugesOf(usage: Usage, forecast: Forecast | null): Gauge[] {
  const states = Object.entries({
    kept: 0,
    ...countsOfMachine(usage),
  });
  const largest = usage.programs.slice(0, MAX_PROGRAMS);
  const owned = largest.map(({ name, pty_count: count }): [string, number] => [name, count]);
  const gauges: Gauge[] = [
    { name: 'pool_used', help: 'PTYs that count against the nearest limit', value: usage.pool.used },
    { name: 'pool_max', help: 'The nearest limit', value: usage.pool.max },
    { name: 'ptys', help: 'PTYs by state', label: 'state', values: states },
    { name: 'program_ptys', help: 'PTYs owned, for the largest programs', label: 'program', values: owned },
    { name: 'suspected_leaks', help: 'Findings', value: usage.suspected_leaks.length },
  ];
  if (!forecast) return gauges;
  const help = 'Forecast time until terminals run out';
  return [...gauges, { name: 'exhaustion_seconds', help, value: forecast.seconds_left }];
}
