import type { Chart } from '../../contract/monitor/history.ts';
import { readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import type { History } from './history.ts';

/** About one for every two pixels of the chart. */
const CHART_POINTS = 400;
/** The chart shows one mark of a kind in each of so many parts, or auto-release would paint it solid. */
const MARK_SLOTS = 60;
export function chartOf(history: History, span: number, points = CHART_POINTS): Chart {
  const now = Date.now();
  const [first] = history.samples(now - span, now, span / points);
  if (!first) return { samples: [], marks: [] };
  // A short history is drawn at its own scale. The newest sample goes in even if it is no peak.
  const samples = history.samples(now - span, now, Math.max(1, (now - first.time) / points));
  const newest = history.samples((samples.at(-1)?.time ?? now) + 1, now, 1).slice(-1);
  return { samples: [...samples, ...newest], marks: marksSince(first.time, now) };
}

function marksSince(start: number, now: number): Chart['marks'] {
  const marks = readRecentAudit()
    .flatMap((entry) => markFor(entry) ?? [])
    .filter(({ time }) => time >= start);
  const slotMs = (now - start) / MARK_SLOTS;
  const bySlot = new Map(
    marks.map((mark) => [`${Math.floor((mark.time - start) / slotMs)} ${mark.isGentle}`, mark]),
  );
  return [...bySlot.values()].toSorted((a, b) => a.time - b.time);
}

function markFor({ time, name, remedy, outcome }: AuditEntry): Chart['marks'][number] | null {
  const mark = (label: string, isGentle: boolean): Chart['marks'][number] => ({
    time: Date.parse(time),
    label,
    isGentle,
  });
  if (remedy === 'limit') return outcome === 'done' ? mark('limit set', true) : null;
  if (outcome === 'released') return mark(`${name} released`, true);
  if (outcome === 'closed') return mark(`${name} sessions closed`, false);
  return outcome === 'ended' || outcome === 'restarted' ? mark(`${name} ${outcome}`, false) : null;
}
