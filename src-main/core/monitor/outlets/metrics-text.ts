import type { Snapshot } from '../../../contract/monitor/snapshot.ts';
import { SECOND_MS } from '../../../contract/units.ts';

/** Each program is a time series of its own, which Prometheus has to keep. */
const MAX_PROGRAMS = 20;

/** A snapshot in Prometheus's text format. */
export async function renderMetrics({
  usage,
  error,
  scanned_at: scannedAt,
  forecast,
}: Snapshot): Promise<string> {
  const { Gauge, Registry } = await import('prom-client');
  const registry = new Registry();
  const gauge = (name: string, help: string, value: number | [string, number][], label = ''): void => {
    const metric = new Gauge({
      name: `honk_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
    });
    if (typeof value === 'number') metric.set(value);
    else for (const [key, each] of value) metric.set({ [label]: key }, each);
  };

  gauge('scan_success', 'Whether the latest scan worked', Number(usage !== null && error === null));
  if (usage && scannedAt) {
    const owned = usage.programs
      .slice(0, MAX_PROGRAMS)
      .map(({ name, pty_count: count }): [string, number] => [name, count]);
    gauge('scan_timestamp_seconds', 'When the last good scan ran', scannedAt / SECOND_MS);
    gauge('pool_used', 'PTYs that count against the nearest limit', usage.pool.used);
    gauge('pool_max', 'The nearest limit', usage.pool.max);
    gauge(
      'ptys',
      'PTYs by state',
      Object.entries({ ...usage.states, unattributed: usage.unattributed_ptys }),
      'state',
    );
    gauge('program_ptys', 'PTYs owned, for the largest programs', owned, 'program');
    gauge('suspected_leaks', 'Findings', usage.suspected_leaks.length);
  }
  if (forecast) gauge('exhaustion_seconds', 'Forecast time until the pool is full', forecast.seconds_left);
  return registry.metrics();
}
