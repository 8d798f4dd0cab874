import { sum } from '../../../contract/collections.ts';
import { totalOf, type Activity, type Span } from '../../../contract/monitor/history.ts';
import type { Recap } from '../../../contract/monitor/recap.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { MAX_EVENTS } from '../../../features/terminals/history/thinning.ts';
import { recentActivity } from './activity.ts';
import type { History } from './history.ts';

/** The audit trail knows every remedy as a `kill`. */
const KINDS = { alert: 'alert', end: 'alert', kill: 'remedy', hang: 'hang', pause: 'pause' } as const;

export function recapOf(history: History, { start, end }: Span): Recap {
  const activity = recentActivity(history, { since: start, limit: Infinity });
  const happenings = [...activity, ...history.events('hang', MAX_EVENTS)];
  const events = happenings
    .filter(({ time }) => time >= start && time <= end)
    .toSorted((a, b) => a.time - b.time);
  const measuredMs = sum(history.coverage.within(start, end), (span) => span.end - span.start);
  const peak = peakOf(history, { start, end });
  return {
    since: new Date(start).toISOString(),
    peak,
    measured_secs: Math.round(measuredMs / SECOND_MS),
    unmeasured_secs: Math.max(0, Math.round((end - start - measuredMs) / SECOND_MS)),
    events: events.map(asEvent),
    warnings: history.warnings,
  };
}

function peakOf(history: History, { start, end }: Span): Recap['peak'] {
  const fullest = history.sample('fullest', start, end);
  if (!fullest) return null;
  const holder = history.topHolder(fullest.time);
  return {
    total_ptys: totalOf(fullest),
    name: holder?.name ?? null,
    held_ptys: holder?.ptys ?? 0,
    at: new Date(fullest.time).toISOString(),
  };
}

function asEvent({ time, kind, title, body }: Activity): Recap['events'][number] {
  return { at: new Date(time).toISOString(), kind: KINDS[kind], is_end: kind === 'end', title, body };
}
