import type { Manner } from '../../../contract/remedies/plan.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Refusal, Refusals, Remedy } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { release } from '../release/release.ts';
import { end } from './end.ts';

const NEUTRAL: Manner = { verb: 'Clean', past: 'Cleaned', endsProcesses: false };

/** Releases each agent that a debugger can, ends what else is `clean`, and leaves the rest. */
export const cleanAll: Remedy = {
  kind: 'clean all',
  manner: NEUTRAL,
  releases: true,

  consider(assessment, subjects) {
    const releasing = release.consider(assessment, subjects, { remedy: release.kind, mode: 'clean' });
    const rest = subjects.filter((each) => !releasing.steps.has(each));
    const ending = end.consider(assessment, rest, { remedy: end.kind, mode: 'clean' });

    const refusals: Refusals = new Map();
    for (const [subject, refusal] of ending.refusals) {
      refusals.set(subject, {
        reason: bothReasons(assessment, subject, refusal, releasing.refusals.get(subject)),
      });
    }
    const unlessEnding = releasing.steps.size > 0 ? release.manner : NEUTRAL;
    const freed = new Set([...releasing.consequences.freed, ...ending.consequences.freed]);
    return {
      steps: new Map([...releasing.steps, ...ending.steps]),
      refusals,
      consequences: { ...ending.consequences, freed },
      manner: ending.steps.size > 0 ? end.manner : unlessEnding,
    };
  },

  act: (target, occasion) => (target.release ? release : end).act(target, occasion),
};

function bothReasons(
  { ledger, label }: Assessment,
  subject: ObservedProcess,
  notEnded: Refusal,
  notReleased: Refusal | undefined,
): string {
  const mightBeReleased = label(subject).kind === 'agent' && ledger.leaksHeldBy(subject).length > 0;
  if (!notReleased || !mightBeReleased) return notEnded.reason;
  return `${notEnded.reason}. Nor is it released, since ${notReleased.reason}`;
}
