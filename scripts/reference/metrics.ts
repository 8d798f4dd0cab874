import type { Leftovers } from '../../src-main/contract/leftovers/leftovers.ts';
import type { Snapshot } from '../../src-main/contract/monitor/snapshot.ts';
import type { Forecast } from '../../src-main/contract/terminals/history.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { scanGauges, type Gauge } from '../../src-main/core/monitor/outlets/metrics-text.ts';
import { gaugesOf as leftoverGauges } from '../../src-main/features/leftovers/monitor/gauges.ts';
import { gaugesOf as terminalGauges } from '../../src-main/features/terminals/gauges.ts';
import { code, table } from './markdown.ts';

// Only the gauges' names and help are wanted, so these hold just enough for every gauge to be given.
const USAGE = {
  states: { active: 0, idle: 0, leaked: 0, orphaned: 0 },
  pool: {},
  programs: [],
  suspected_leaks: [],
} as unknown as Usage;
const FORECAST = {} as Forecast;
const LEFTOVERS = { leftovers: [], agents: [] } as unknown as Leftovers;
const SNAPSHOT = { scanned_at: 0 } as Snapshot;

export function metrics(): string {
  const gauges = [...terminalGauges(USAGE, FORECAST), ...leftoverGauges(LEFTOVERS), ...scanGauges(SNAPSHOT)];
  const rows = gauges.map((gauge) => [code(`honk_${gauge.name}`), labelOf(gauge), gauge.help]);
  return table(['Gauge', 'Label', 'Is'], rows);
}

function labelOf(gauge: Gauge): string {
  if (!('label' in gauge)) return '';
  const values = gauge.values.map(([value]) => code(value));
  return values.length > 0 ? `${code(gauge.label)}: ${values.join(', ')}` : code(gauge.label);
}
