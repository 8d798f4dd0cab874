import type { Chart } from '../../contract/monitor/history.ts';
import { readRecentAudit } from '../../remedies/audit.ts';
import type { History } from './history.ts';

/** About one for every two pixels of the chart. */
const CHART_POINTS = 400;

export function chartOf(history: History, span: number, points = CHART_POINTS): Chart {
  const now = Date.now();
  const [first] = history.samples(now - span, now, span / points);
  if (!first) return { samples: [], kills: [] };
  // A short history is drawn at its own scale. The newest sample goes in even if it is no peak.
  const samples = history.samples(now - span, now, Math.max(1, (now - first.time) / points));
  const newest = history.samples((samples.at(-1)?.time ?? now) + 1, now, 1).slice(-1);
  const kills = readRecentAudit()
    .filter(({ outcome }) => outcome === 'ended')
    .map(({ time, name }) => ({ time: Date.parse(time), name }));
  return { samples: [...samples, ...newest], kills: kills.filter(({ time }) => time >= first.time) };
}
