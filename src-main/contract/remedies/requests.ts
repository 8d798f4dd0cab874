import type { Finding, PtyProcess } from '../leaks/usage.ts';
import { refsOf } from '../processes/process-ref.ts';
import type { Attempt, Ending, EndIntent } from './ending.ts';

/** "Clean all", or null when nothing qualifies. */
export function cleanAllIntent(findings: Finding[]): EndIntent | null {
  const targets = refsOf(findings.filter(({ action }) => action === 'clean'));
  return targets.length > 0 ? { mode: 'clean', targets } : null;
}

/** What was shown as safe stays bound to being safe, so an agent that wakes up meanwhile is spared. */
export function intentFor(processes: PtyProcess[]): EndIntent {
  return {
    mode: processes.every(({ action }) => action === 'clean') ? 'clean' : 'named',
    targets: refsOf(processes),
  };
}

/** Force is offered only for those that outlived a polite signal. */
export function forceCandidates({ killed }: Ending): Attempt[] {
  return killed.filter(({ outcome, signal }) => outcome === 'survived' && signal !== 'SIGKILL');
}
