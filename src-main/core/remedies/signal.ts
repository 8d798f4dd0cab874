import type { ProcessRef } from '../../contract/processes/process-ref.ts';
import type { Outcome } from '../../contract/remedies/result.ts';
import type { SignalTarget } from '../../contract/remedies/target.ts';

export type Signal = SignalTarget['signal'];

export const VANISHED: Outcome = { outcome: 'vanished', success: false, summary: 'had already exited' };

const DENIED: Outcome = {
  outcome: 'denied',
  success: false,
  summary: 'could not be signalled; it may belong to another user',
};

/** The only place where Honk signals a process that it did not start. Returns why that failed, or null. */
export function sendSignal({ pid }: ProcessRef, signal: Signal | 'SIGUSR1'): Outcome | null {
  try {
    process.kill(pid, signal);
    return null;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH' ? VANISHED : DENIED;
  }
}
