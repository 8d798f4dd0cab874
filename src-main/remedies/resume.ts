import type { Remedy } from './remedy.ts';
import { sendSignal } from './signal.ts';

/** Continues a stopped process. It is for hung apps, so no finding offers it. */
export const resume: Remedy = {
  kind: 'resume',
  manner: { verb: 'Resume', past: 'Resumed', endsProcesses: false },

  consider(_assessment, subjects) {
    return {
      steps: new Map(subjects.map((subject) => [subject, { reason: 'was stopped', signal: 'SIGCONT' }])),
      refusals: new Map(),
      consequences: { freed: new Set(), hungUp: new Map() },
    };
  },

  async act(target) {
    return sendSignal(target, 'SIGCONT') ?? { outcome: 'resumed', success: true, summary: 'was resumed' };
  },
};
