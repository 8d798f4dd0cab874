import { groupBy } from '../../contract/collections.ts';
import type { Activity } from '../../contract/monitor/history.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import type { Scanner } from '../../leaks/scanner.ts';
import { readAuditBackTo, readRecentAudit, type AuditEntry } from '../../remedies/audit.ts';
import { describeLateExit, isRunning } from '../../remedies/liveness.ts';
import { AUTO_RELEASE } from '../auto-release.ts';
import { describeAction, describeRoutine } from './action-rows.ts';
import { actionsIn, type Action } from './actions.ts';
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
 * audit trail, which every route writes, so no monitor need be running.
 */
export async function recentActivity(
  history: Pick<History, 'events'>,
  scanner: Scanner,
  { since, limit = MAX_ITEMS }: Reach = {},
): Promise<Activity[]> {
  const isInReach = ({ time }: { time: number }): boolean => since === undefined || time >= since;
  const actions = actionsIn(since === undefined ? readRecentAudit() : readAuditBackTo(since)).filter(
    isInReach,
  );
  const alerts = history.events('alert', Math.min(limit, ALL_ALERTS)).filter(isInReach);

  const days = groupBy(actions.filter(isRoutine), dayAndProgram);
  const others = actions.filter((action) => !isRoutine(action)).slice(-limit);
  const rows = [
    ...withoutEchoes(alerts, others),
    ...history.events('pause', Math.min(limit, ALL_ALERTS)).filter(isInReach),
    ...(await withSurvivorsUpToDate(others, scanner)).map(describeAction),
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

/** Whoever sent a signal may not have stayed to see it work. */
async function withSurvivorsUpToDate(actions: Action[], scanner: Scanner): Promise<Action[]> {
  const latest = new Map(actions.flatMap(({ targets }) => targets).map((each) => [processKey(each), each]));
  async function update(entry: AuditEntry): Promise<AuditEntry> {
    if (entry.outcome !== 'survived') return entry;
    const wasTriedAgain = latest.get(processKey(entry)) !== entry;
    if (wasTriedAgain) return { ...entry, summary: `outlived ${entry.signal}` };
    const hasEnded = (await isRunning(scanner, entry)) === false;
    return hasEnded ? { ...entry, outcome: 'ended', summary: describeLateExit(entry) } : entry;
  }

  // One at a time, since on macOS each look starts a process.
  const updated: Action[] = [];
  for (const action of actions) {
    const [first, ...rest] = action.targets;
    const targets: Action['targets'] = [await update(first)];
    for (const entry of rest) targets.push(await update(entry));
    updated.push({ ...action, targets });
  }
  return updated;
}
