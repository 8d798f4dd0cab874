import type { Chart } from '../../contract/monitor/history.ts';
import { readRecentAudit } from '../../remedies/audit.ts';
import type { History } from './history.ts';

/** About one for every two pixels of the chart. */
const CHART_POINTS = 400;
/** The chart shows one mark of a kind in each of so many parts, or auto-release would paint it solid. */
const MARK_SLOTS = 60;
/** By outcome. */
const DEEDS = new Map([
  ['ended', 'ended'],
  ['released', 'released'],
  ['restarted', 'restarted'],
  ['closed', 'sessions closed'],
]);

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
  const marks = readRecentAudit().flatMap(({ time, name, outcome = '' }) => {
    const mark = {
      time: Date.parse(time),
      label: `${name} ${DEEDS.get(outcome)}`,
      isRelease: outcome === 'released',
    };
    return DEEDS.has(outcome) && mark.time >= start ? [mark] : [];
  });
  const slotMs = (now - start) / MARK_SLOTS;
  const bySlot = new Map(
    marks.map((mark) => [`${Math.floor((mark.time - start) / slotMs)} ${mark.isRelease}`, mark]),
  );
  return [...bySlot.values()].toSorted((a, b) => a.time - b.time);
}
