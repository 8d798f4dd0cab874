import type { ProcessReport } from '../leaks/usage.ts';
import type { Plan, RemedyRequest, Wanted } from './plan.ts';
import type { Attempt, Result } from './result.ts';

/** It covers every finding, so that its plan says why it leaves those that it does. */
export const CLEAN_ALL: RemedyRequest = { remedy: 'end', mode: 'clean' };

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
  return attempts.filter(({ outcome, signal }) => outcome === 'survived' && signal !== 'SIGKILL');
}

/** Force quit, which is offered only for survivors. Null when there are none. */
export function forcePlan(politePlan: Plan, result: Result): Plan | null {
  const targets = survivorsOf(result);
  return targets.length > 0
    ? { ...politePlan, mode: 'force', targets, skipped: result.skipped, change: undefined }
    : null;
}
