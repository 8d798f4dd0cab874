import { sum } from '../../../contract/collections.ts';
import type { Activity, Recap, Span } from '../../../contract/monitor/history.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { Feature, RecapPart } from '../../feature.ts';
import { recentActivity } from './activity.ts';
import { MAX_EVENTS, type History } from './history.ts';

/** The audit trail knows every remedy as a `kill`. */
const KINDS = {
  alert: 'alert',
  end: 'alert',
  kill: 'remedy',
  hang: 'hang',
  pause: 'pause',
  snooze: 'pause',
} as const;

export function recapOf(history: History, features: Feature[], span: Span): Recap {
  const { start, end } = span;
  const activity = recentActivity(history, { since: start, limit: Infinity });
  const happenings = [...activity, ...history.events('hang', MAX_EVENTS)];
  const events = happenings
    .filter(({ time }) => time >= start && time <= end)
    .toSorted((a, b) => a.time - b.time);
  const parts: RecapPart = Object.assign({}, ...features.map((each) => each.recap?.(history, span)));
  const { measured = history.coverage.within(start, end), ...figures } = parts;
  const measuredMs = sum(measured, (each) => each.end - each.start);
  return {
    since: new Date(start).toISOString(),
    peak: null,
    ...figures,
    measured_secs: Math.round(measuredMs / SECOND_MS),
    unmeasured_secs: Math.max(0, Math.round((end - start - measuredMs) / SECOND_MS)),
    events: events.map(asEvent),
    warnings: history.warnings,
  };
}

function asEvent({ time, kind, severity, actor, title, body }: Activity): Recap['events'][number] {
  const at = new Date(time).toISOString();
  const flags = { is_end: kind === 'end', is_snooze: kind === 'snooze' };
  return { at, kind: KINDS[kind], ...flags, severity, actor, title, body };
}
