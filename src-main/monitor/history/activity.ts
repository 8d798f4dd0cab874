import type { Activity, Chart } from '../../contract/monitor/history.ts';
import { describeAttempt } from '../../contract/remedies/wording.ts';
import { readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import type { History } from './history.ts';

const MAX_ITEMS = 200;
const CHART_POINTS = 400;

/** Alerts and endings together, newest first. Endings come from the audit trail, which every route writes. */
export function recentActivity(history: History): Activity[] {
  const entries = readRecentAudit();
  const lastOutcomes = new Map(
    entries.flatMap((entry, index) => (entry.outcome ? [[entry.pid, index]] : [])),
  );
  const endings = entries
    .filter((entry, index) => entry.outcome || (lastOutcomes.get(entry.pid) ?? -1) < index)
    .map(describeEntry);
  return [...history.events('alert', MAX_ITEMS), ...endings]
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_ITEMS);
}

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

function describeEntry({ time, name, pid, outcome, signal, reason, route, command }: AuditEntry): Activity {
  const result = describeOutcome(outcome, signal);
  return {
    time: Date.parse(time),
    kind: 'kill',
    title: `${name} (PID ${pid}) ${result}`,
    body: `${signal} through ${route}: it ${reason}. ${command}`,
  };
}

function describeOutcome(outcome: AuditEntry['outcome'], signal: AuditEntry['signal']): string {
  if (outcome === undefined) return 'was about to be signalled; no outcome is recorded';
  if (outcome === 'vanished') return 'had already exited';
  return outcome === 'resumed' ? 'was resumed' : describeAttempt({ outcome, signal });
}
