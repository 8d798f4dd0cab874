import type { SignalTarget } from '../../contract/remedies/target.ts';
import type { Remedy } from '../../core/remedies/remedy.ts';
import { exitsBy, sendSignal } from '../../core/remedies/signal.ts';

/** A signal that someone sent while it was stopped takes effect well within this. */
const PENDING_SIGNAL_MS = 300;

/** Continues a stopped process. It ends nothing, so `safety.protect` does not hold it back. */
export const resume: Remedy<SignalTarget> = {
  kind: 'resume',
  verb: { present: 'Resume', past: 'Resumed', endsProcesses: false },
  harm: 'none',

  consider(_scan, subjects) {
    return {
      steps: new Map(subjects.map((subject) => [subject, { reason: 'was suspended', signal: 'SIGCONT' }])),
      refusals: new Map(),
    };
  },

  async act(target, { scanner }) {
    const failure = sendSignal(target, 'SIGCONT');
    if (failure) return failure;
    const hasExited = await exitsBy(scanner, target, performance.now() + PENDING_SIGNAL_MS);
    if (!hasExited) return { outcome: 'resumed', success: true, summary: 'was resumed' };
    const summary = 'exited as soon as it was resumed; it may have been told to quit while it was suspended';
    return { outcome: 'ended', success: false, summary };
  },
};
