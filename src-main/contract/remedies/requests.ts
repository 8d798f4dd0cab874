import { groupBy, sum } from '../collections.ts';
import type { Offer, ProcessReport } from '../terminals/usage.ts';
import type { Plan, RemedyRequest, Wanted } from './plan.ts';
import type { Attempt, ReleaseAttempt, Result, SignalAttempt, TreeAttempt } from './result.ts';
import { RELEASE_ROUTES } from './routes.ts';
import { leftOf, sessionsOf } from './target.ts';

/** Clean all asks about every finding, so that its plan can say why each one is left alone. */
export const CLEAN_ALL: RemedyRequest = { remedy: 'clean all', mode: 'clean' };

export function gentlestOffer({ remedies }: { remedies: Offer[] }): Offer | undefined {
  return remedies.find(({ available }) => available);
}

/** For a confirmation. It shows the route of a release, so it may fall back on the inspector. */
export function requestFor(remedy: string, processes: ProcessReport[], offer?: Offer): RemedyRequest {
  const endsThese = remedy === 'end' && !offer?.targets;
  return endsThese ? endRequest(processes) : namedRequest(remedy, processes, offer);
}

export function namedRequest(remedy: string, processes: Wanted[], offer?: Offer): RemedyRequest {
  // The inspector may have been offered because the debugger has just failed.
  const routes = offer?.route === 'inspector' ? [offer.route] : RELEASE_ROUTES;
  return {
    remedy,
    mode: 'named',
    routes,
    targets: (offer?.targets ?? processes).map(asShown),
  };
}

/** The PIDs that a command has to name in order to take up this offer. */
export function pidsFor(offer: Offer, pids: number[]): number[] {
  return offer.targets?.map(({ pid }) => pid) ?? pids;
}

/** A guess from a scan. Only the plan knows, since that has to ask the tmux server. */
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

/** The targets that outlived a polite signal. */
export function survivorsOf({ attempts }: Result): (SignalAttempt | TreeAttempt)[] {
  const signalled = attempts.filter((attempt) => 'signal' in attempt);
  return signalled.filter(({ outcome, signal }) => outcome === 'survived' && signal !== 'SIGKILL');
}

/** The targets that may yet exit: a survivor, or an app that is asking about unsaved work. */
export function stillExiting(attempts: Attempt[]): Attempt[] {
  return attempts.filter(({ outcome }) => outcome === 'survived' || outcome === 'waiting');
}

/** Force quit, which is offered only for survivors. Null when there are none. */
export function forcePlan(politePlan: Plan, result: Result): Plan | null {
  const survivors = survivorsOf(result);
  if (survivors.length === 0) return null;
  // A tree's root may have gone, so each process that is left is named.
  const targets = survivors.flatMap((each) =>
    'members' in each ? (each.survivors ?? []).map((member) => ({ ...each, ...member })) : [each],
  );
  // Whichever remedy sent one process the polite signal, only `end` sends it SIGKILL.
  const remedy = survivors.some((each) => 'members' in each) ? politePlan.remedy : 'end';
  return { ...politePlan, remedy, mode: 'force', targets, skipped: result.skipped, change: undefined };
}

/** The plan for fewer tmux sessions than it offered. */
export function withoutSessions(plan: Plan, sparedIds: string[]): Plan {
  if (sparedIds.length === 0) return plan;
  const targets = plan.targets
    .filter((target) => 'sessions' in target)
    .map((target) => ({ ...target, sessions: target.sessions.filter(({ id }) => !sparedIds.includes(id)) }))
    .filter(({ sessions }) => sessions.length > 0);
  const panes = sum(targets.flatMap(sessionsOf), (session) => session.pty_count);
  return { ...plan, targets, frees: Math.min(plan.frees, panes) };
}

/** The executor hears only of the targets and sessions that a plan chose. This adds what the plan left alone. */
export function withLeftAlone(agreed: Plan, result: Result): Result {
  const skipped = [...agreed.skipped, ...result.skipped];
  const attempts = result.attempts.map((attempt) => {
    if (!('sessions' in attempt)) return attempt;
    const leftByPlan = agreed.targets.filter(({ pid }) => pid === attempt.pid).flatMap(leftOf);
    return { ...attempt, left: [...leftByPlan, ...attempt.left] };
  });
  return { ...result, attempts, skipped, revised: result.revised && { ...result.revised, skipped } };
}

/** A process that only inherited a leak is not the leaker. */
function releasedLeakers({ attempts }: Result): ReleaseAttempt[] {
  const releases = attempts.filter((attempt) => 'release' in attempt);
  return releases.filter(({ success, release }) => success && !release.only_inherited);
}

/** One process of each program that was released, to offer a bug report on. */
export function releasedIn(result: Result): Attempt[] {
  const released = releasedLeakers(result);
  return [...groupBy(released, ({ name }) => name).values()].map(([first]) => first);
}

/** The agents that auto-release could take over, as patterns that match just them. */
export function autoReleasable(result: Result): string[] {
  const unaided = releasedLeakers(result).filter(
    ({ release, caution }) => !caution && release.route === 'debugger' && !release.asks_for_password,
  );
  const names = unaided.map(({ name }) => name).filter((name) => /^\w[\w.+-]*$/.test(name));
  return [...new Set(names)];
}
