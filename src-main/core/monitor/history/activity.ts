import { actionsIn, dayAndProgram, isRoutine, type Action } from '../../../contract/audit/actions.ts';
import { describeAction, describeRoutine } from '../../../contract/audit/wording.ts';
import { groupBy } from '../../../contract/collections.ts';
import type { Activity } from '../../../contract/monitor/history.ts';
import { readAuditBackTo, readRecentAudit } from '../../remedies/audit.ts';
import type { History, Subject } from './history.ts';

/** A few screens. Whoever wants more says so. */
const MAX_ITEMS = 200;
/** More than the history keeps. SQL takes no infinite limit. */
const ALL_ALERTS = 1_000_000;

interface Extent {
  /** Left out, it is as far back as the recent part of the audit trail goes. */
  since?: number;
  /** The most rows; it may be Infinity. */
  limit?: number;
}

/**
 * Alerts and remedies together, newest first, with one row for each action. Remedies come from the
 * audit trail, which every route writes, so no monitor need be running. A row says what was seen at the time: a
 * process that outlived a signal and has gone since may have been ended by anyone.
 */
export function recentActivity(
  history: Pick<History, 'events'>,
  { since, limit = MAX_ITEMS }: Extent = {},
): Activity[] {
  const isRecent = ({ time }: { time: number }): boolean => since === undefined || time >= since;
  const actions = actionsIn(since === undefined ? readRecentAudit() : readAuditBackTo(since)).filter(
    isRecent,
  );
  const eventsOf = (kind: Activity['kind']): (Activity & Subject)[] =>
    history.events(kind, Math.min(limit, ALL_ALERTS)).filter(isRecent);

  const days = groupBy(actions.filter(isRoutine), dayAndProgram);
  const others = actions.filter((action) => !isRoutine(action)).slice(-limit);
  const rows = [
    ...withoutEchoes(eventsOf('alert'), others),
    ...eventsOf('end'),
    ...eventsOf('pause'),
    ...eventsOf('snooze'),
    ...others.map(describeAction),
    ...[...days.values()].map(describeRoutine),
  ];
  return rows.toSorted((a, b) => b.time - a.time).slice(0, limit);
}

/** An event that is named after a route, as `auto-kill` is, says what that action's own row does. */
function withoutEchoes(alerts: (Activity & Subject)[], actions: Action[]): Activity[] {
  const shown = new Set(actions.flatMap(({ route, targets }) => targets.map(({ pid }) => `${route} ${pid}`)));
  return alerts.filter(({ event, pid }) => !shown.has(`${event} ${pid}`));
}
