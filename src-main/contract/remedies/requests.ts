import { groupBy, sum } from '../collections.ts';
import type { Offer, ProcessReport } from '../terminals/usage.ts';
import type { Plan, RemedyRequest, Wanted } from './plan.ts';
import type { Attempt, Result } from './result.ts';
import { RELEASE_ROUTES } from './routes.ts';

/** It covers every finding, so that its plan says why it leaves those that it does. */
export const CLEAN_ALL: RemedyRequest = { remedy: 'clean all', mode: 'clean' };

export function gentlestOffer({ remedies }: { remedies: Offer[] }): Offer | undefined {
  return remedies.find(({ available }) => available);
}

/** For a confirmation. It shows the route of a release, so it may fall back on the inspector. */
export function requestFor(remedy: string, processes: ProcessReport[]): RemedyRequest {
  if (remedy === 'end') return endRequest(processes);
  return { remedy, mode: 'named', routes: RELEASE_ROUTES, targets: processes.map(asShown) };
}

/** Only the plan can tell, since that takes a question to the server. */
export function mayHaveForgottenSessions({ name, idle_count: idle, action }: ProcessReport): boolean {
  return name === 'tmux' && idle > 0 && action !== 'never';
}

/** What was shown as safe stays bound to being safe, so an agent that wakes up meanwhile is spared. */
export function endRequest(processes: ProcessReport[]): RemedyRequest {
  const allClean = processes.every(({ action }) => action === 'clean');
  return { remedy: 'end', mode: allClean ? 'clean' : 'named', targets: processes.map(asShown) };
}

export function asShown({ pid, start_id, name }: Wanted): Wanted {
  return { pid, start_id, name };
}

/** Those that outlived a polite signal. */
export function survivorsOf({ attempts }: Result): Attempt[] {
  return attempts.filter(({ outcome, signal }) => outcome === 'survived' && signal && signal !== 'SIGKILL');
}

/** Those that may yet exit: a survivor, or an app that is asking about unsaved work. */
export function lingerersOf(attempts: Attempt[]): Attempt[] {
  return attempts.filter(({ outcome }) => outcome === 'survived' || outcome === 'waiting');
}

/** Force quit, which is offered only for survivors. Null when there are none. */
export function forcePlan(politePlan: Plan, result: Result): Plan | null {
  const targets = survivorsOf(result);
  if (targets.length === 0) return null;
  // Whichever remedy sent the polite signal, only `end` sends SIGKILL.
  return { ...politePlan, remedy: 'end', mode: 'force', targets, skipped: result.skipped, change: undefined };
}

/** The plan for fewer tmux sessions than it offered. */
export function withoutSessions(plan: Plan, sparedIds: string[]): Plan {
  if (sparedIds.length === 0) return plan;
  const targets = plan.targets
    .map((target) => ({ ...target, sessions: target.sessions?.filter(({ id }) => !sparedIds.includes(id)) }))
    .filter(({ sessions }) => sessions?.length !== 0);
  const panes = sum(
    targets.flatMap(({ sessions = [] }) => sessions),
    (session) => session.pty_count,
  );
  return { ...plan, targets, frees: Math.min(plan.frees, panes) };
}

/** Those that a bug report is offered for: of each program that was released, one process. */
export function releasedIn({ attempts }: Result): Attempt[] {
  const released = attempts.filter(({ success, release }) => success && release);
  return [...groupBy(released, ({ name }) => name).values()].map(([first]) => first);
}

/** The agents that auto-release could take over, as patterns that match just them. */
export function autoReleasable({ attempts }: Result): string[] {
  const unaided = attempts.filter(
    ({ success, release, caution }) =>
      success && !caution && release?.route === 'debugger' && !release.asks_for_password,
  );
  const names = unaided.map(({ name }) => name).filter((name) => /^\w[\w.+-]*$/.test(name));
  return [...new Set(names)];
}
