import type { FindingReport, ProcessReport } from '../leaks/usage.ts';
import { refsOf } from '../processes/process-ref.ts';
import type { Plan, RemedyRequest } from './plan.ts';
import type { Attempt, Result } from './result.ts';

/** "Clean all", or null when nothing qualifies. */
export function cleanAllRequest(findings: FindingReport[]): RemedyRequest | null {
  const targets = refsOf(findings.filter(({ action }) => action === 'clean'));
  return targets.length > 0 ? { remedy: 'end', mode: 'clean', targets } : null;
}

/** What was shown as safe stays bound to being safe, so an agent that wakes up meanwhile is spared. */
export function endRequest(processes: ProcessReport[]): RemedyRequest {
  const allClean = processes.every(({ action }) => action === 'clean');
  return { remedy: 'end', mode: allClean ? 'clean' : 'named', targets: refsOf(processes) };
}

/** Those that outlived a polite signal. */
export function survivorsOf({ attempts }: Result): Attempt[] {
  return attempts.filter(({ outcome, signal }) => outcome === 'survived' && signal !== 'SIGKILL');
}

/** Force quit, which is offered only for survivors. Null when there are none. */
export function forcePlan(politePlan: Plan, result: Result): Plan | null {
  const targets = survivorsOf(result);
  return targets.length > 0 ? { ...politePlan, mode: 'force', targets, skipped: [] } : null;
}
