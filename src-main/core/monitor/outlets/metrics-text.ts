import type { Snapshot } from '../../../contract/monitor/snapshot.ts';
import { SECOND_MS } from '../../../contract/units.ts';

/** One metric, whose name gets the prefix `honk_`. With a label, it has a value for each of several things. */
export type Gauge = { name: string; help: string } & (
  | { value: number }
  | { label: string; values: [string, number][] }
);

export function scanGauges({ error, scanned_at: scannedAt }: Snapshot): Gauge[] {
  const hasWorked = scannedAt !== null && error === null;
  const success = { name: 'scan_success', help: 'Whether the latest scan worked', value: Number(hasWorked) };
  if (scannedAt === null) return [success];
  return [
    success,
    { name: 'scan_timestamp_seconds', help: 'When the last good scan ran', value: scannedAt / SECOND_MS },
  ];
}

/** In Prometheus's text format. */
export async function renderMetrics(gauges: Gauge[]): Promise<string> {
  // Most monitors serve no metrics, and so need not keep this in memory.
  const client = await import('prom-client');
  const registry = new client.Registry();
  for (const gauge of gauges) {
    const labelNames = 'label' in gauge ? [gauge.label] : [];
    const name = `honk_${gauge.name}`;
    const metric = new client.Gauge({ name, help: gauge.help, labelNames, registers: [registry] });
    if ('value' in gauge) metric.set(gauge.value);
    else for (const [key, value] of gauge.values) metric.set({ [gauge.label]: key }, value);
  }
  return registry.metrics();
}
