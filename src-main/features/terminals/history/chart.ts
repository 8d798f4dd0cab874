import type { AuditEntry } from '../../../contract/audit/entry.ts';
import { groupBy, type NonEmpty } from '../../../contract/collections.ts';
import type { Span } from '../../../contract/monitor/history.ts';
import type { Chart } from '../../../contract/terminals/history.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { readRecentAudit } from '../../../core/remedies/audit.ts';
import type { PoolHistory } from './pool-history.ts';

/** About one for every two pixels of the chart. */
const CHART_POINTS = 400;
/** The chart shows one mark of a kind in each of so many parts, or auto-release would paint it solid. */
const MARK_SLOTS = 60;

export function chartOf(history: PoolHistory, span: number, points = CHART_POINTS): Chart {
  const now = Date.now();
  const first = history.sample('first', now - span, now);
  if (!first) return { samples: [], gaps: [], marks: [] };
  // A short history is drawn at its own scale.
  const step = Math.max(1, (now - first.time) / points);
  const gaps = gapsSince(history, first.time, step);
  const marks = marksSince(first.time, now);

  // These samples are drawn even if they are no peak: where each run begins and ends, and the fall after each remedy.
  const lastBefore = [...gaps.map(({ start }) => start), now];
  const firstAfter = [...gaps.map(({ end }) => end), ...marks.map(({ time }) => time)];
  const chosen = [
    first,
    ...history.samples(first.time, now, step),
    ...lastBefore.flatMap((time) => history.sample('last', first.time, time) ?? []),
    ...firstAfter.flatMap((time) => history.sample('first', time, now) ?? []),
  ];
  const byTime = new Map(chosen.map((sample) => [sample.time, sample]));
  return { samples: [...byTime.values()].toSorted((a, b) => a.time - b.time), gaps, marks };
}

/** The times when nothing was measured, if they are long enough to show in a chart. */
export function gapsSince(history: PoolHistory, from: number, shortestMs: number): Span[] {
  const gaps: Span[] = [];
  let measuredUntil: number | undefined;
  for (const { start, end } of history.measuredWithin(from, Date.now())) {
    if (measuredUntil !== undefined && start - measuredUntil > shortestMs) {
      gaps.push({ start: measuredUntil, end: start });
    }
    measuredUntil = Math.max(measuredUntil ?? end, end);
  }
  return gaps;
}

type Mark = Chart['marks'][number];

function marksSince(start: number, now: number): Mark[] {
  const worked = readRecentAudit()
    .filter(({ event }) => event === 'outcome')
    // A whole tree is ended for its ports and memory, and seldom moves this chart.
    .filter(({ members }) => members === undefined)
    .filter((entry) => Date.parse(entry.time) >= start && successOf(entry) !== null);
  // The outcomes of one action are written together.
  const actions = groupBy(worked, (entry) => `${entry.time} ${successOf(entry)}`);
  const marks = [...actions.values()].map(markFor);
  const slotMs = (now - start) / MARK_SLOTS;
  const bySlot = new Map(
    marks.map((mark) => [`${Math.floor((mark.time - start) / slotMs)} ${mark.isGentle}`, mark]),
  );
  return [...bySlot.values()].toSorted((a, b) => a.time - b.time);
}

/** Null unless a remedy worked. */
function successOf({ remedy, outcome }: AuditEntry): string | null {
  if (remedy === 'limit') return outcome === 'done' ? 'changed' : null;
  if (outcome === 'closed') return 'sessions closed';
  if (outcome === 'released') return 'had terminals freed';
  return outcome === 'ended' || outcome === 'restarted' ? outcome : null;
}

function markFor(entries: NonEmpty<AuditEntry>): Mark {
  const [first] = entries;
  const isLimit = first.remedy === 'limit';
  const who =
    entries.length > 1 && first.outcome !== 'closed' ? plural(entries.length, 'process') : first.name;
  return {
    time: Date.parse(first.time),
    label: `${isLimit ? 'limit' : who} ${successOf(first)}`,
    isGentle: isLimit || first.outcome === 'released',
  };
}
