import { groupBy, type NonEmpty } from '../collections.ts';
import { processKey } from '../processes/process.ts';
import { MINUTE_MS } from '../units.ts';
import { AUTO_RELEASE, SESSION_HOST } from './actors.ts';
import type { AuditEntry } from './entry.ts';

/** A restart that has had no outcome for longer was cut short. */
const LONGEST_RESTART_MS = MINUTE_MS;

/** What was asked for once, however many processes it reached and entries it left in the audit trail. */
export interface Action {
  /** The time of its latest entry. */
  time: number;
  route: string;
  /** The latest entry on each target. */
  targets: NonEmpty<AuditEntry>;
  freed: number;
  /** Old entries have no total for several targets. */
  isFreedExact: boolean;
}

interface Thread {
  /** The intents of one action are written together, and so share their time. */
  actionKey: string;
  latest: AuditEntry;
}

/** In the order in which they began. */
export function actionsIn(entries: AuditEntry[]): Action[] {
  const byAction = groupBy(threadsIn(entries), ({ actionKey }) => actionKey);
  return [...byAction.values()].map(([first, ...rest]) =>
    toAction([first.latest, ...rest.map(({ latest }) => latest)]),
  );
}

/** One for each target of each action: an outcome takes the place of its intent, or of an earlier outcome. */
function threadsIn(entries: AuditEntry[]): Thread[] {
  const threads: Thread[] = [];
  const byRoute = new Map<string, Thread>();
  const byProcess = new Map<string, Thread>();
  for (const entry of entries) {
    const routeKey = `${entry.route} ${processKey(entry)}`;
    const own = entry.event === 'outcome' ? byRoute.get(routeKey) : undefined;
    if (own) {
      own.latest = entry;
      continue;
    }
    const thread = { actionKey: `${entry.time} ${entry.route} ${entry.remedy}`, latest: entry };
    byRoute.set(routeKey, thread);
    if (isStepOfRestart(entry, byProcess.get(processKey(entry))?.latest)) continue;
    byProcess.set(processKey(entry), thread);
    threads.push(thread);
  }
  return threads;
}

/** The host records its own signal to an agent that ignores the hangup of a restart. */
function isStepOfRestart(entry: AuditEntry, earlier: AuditEntry | undefined): boolean {
  if (entry.route !== SESSION_HOST || earlier?.event !== 'intent' || !earlier.task) return false;
  return Date.parse(entry.time) - Date.parse(earlier.time) < LONGEST_RESTART_MS;
}

function toAction(targets: NonEmpty<AuditEntry>): Action {
  const newest = targets.reduce((a, b) => (b.time > a.time ? b : a));
  const mostByOne = Math.max(...targets.map((each) => each.freed_ptys ?? 0));
  return {
    time: Date.parse(newest.time),
    route: newest.route,
    targets,
    freed: newest.freed_together ?? mostByOne,
    isFreedExact: targets.length === 1 || newest.freed_together !== undefined,
  };
}

/** Auto-release may work hundreds of times a day, so a program's successes of one day make one row. */
export function isRoutine({ route, targets }: Action): boolean {
  return route === AUTO_RELEASE && targets.every(({ outcome }) => outcome === 'released');
}

export function dayAndProgram({ time, targets: [first] }: Action): string {
  return `${new Date(time).toDateString()} ${first.name}`;
}
