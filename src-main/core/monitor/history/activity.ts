import { actionsIn, type Action } from '../../../contract/audit/actions.ts';
import { describeAction, describeRoutine } from '../../../contract/audit/wording.ts';
import { groupBy } from '../../../contract/collections.ts';
import type { Activity } from '../../../contract/monitor/history.ts';
import { AUTO_RELEASE } from '../../../features/terminals/automation/auto-release.ts';
import { readAuditBackTo, readRecentAudit } from '../../remedies/audit.ts';
import type { History } from './history.ts';

/** More than anyone scrolls through. */
const MAX_ITEMS = 200;
/** More than the history keeps. SQL takes no infinite limit. */
const ALL_ALERTS = 1_000_000;
/** An alert is stored as its words alone, so these tell which auto-kill it announced. */
const AUTO_KILL = { route: 'auto-kill', title: 'Auto-kill: ', pid: /\(PID (\d+);/ };

export interface Reach {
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
  { since, limit = MAX_ITEMS }: Reach = {},
): Activity[] {
  const isInReach = ({ time }: { time: number }): boolean => since === undefined || time >= since;
  const actions = actionsIn(since === undefined ? readRecentAudit() : readAuditBackTo(since)).filter(
    isInReach,
  );
  const eventsOf = (kind: Activity['kind']): Activity[] =>
    history.events(kind, Math.min(limit, ALL_ALERTS)).filter(isInReach);

  const days = groupBy(actions.filter(isRoutine), dayAndProgram);
  const others = actions.filter((action) => !isRoutine(action)).slice(-limit);
  const rows = [
    ...withoutEchoes(eventsOf('alert'), others),
    ...eventsOf('end'),
    ...eventsOf('pause'),
    ...others.map(describeAction),
    ...[...days.values()].map(describeRoutine),
  ];
  return rows.toSorted((a, b) => b.time - a.time).slice(0, limit);
}

/** Auto-release may work hundreds of times a day, so a program's successes of one day make one row. */
function isRoutine({ route, targets }: Action): boolean {
  return route === AUTO_RELEASE && targets.every(({ outcome }) => outcome === 'released');
}

function dayAndProgram({ time, targets: [first] }: Action): string {
  return `${new Date(time).toDateString()} ${first.name}`;
}

/** The alert of an auto-kill says what the action's own row does. */
function withoutEchoes(alerts: Activity[], actions: Action[]): Activity[] {
  const autoKills = actions.filter(({ route }) => route === AUTO_KILL.route);
  const pids = new Set(autoKills.flatMap(({ targets }) => targets.map(({ pid }) => pid)));
  const isEcho = ({ title, body }: Activity): boolean =>
    title.startsWith(AUTO_KILL.title) && pids.has(Number(AUTO_KILL.pid.exec(body)?.[1]));
  return alerts.filter((alert) => !isEcho(alert));
}
