import type { Verb } from '../../../contract/remedies/plan.ts';
import type { ReleaseTarget, SignalTarget } from '../../../contract/remedies/target.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { release, suggestedRelease } from '../release/release.ts';
import { end } from './end.ts';
import { releaseMeter } from './meter.ts';
import { TERMINAL_REFUSALS, type Refusals, type TerminalRefusal } from './refusals.ts';
import type { TerminalRemedy } from './remedy.ts';

const NEUTRAL: Verb = { present: 'Clean', past: 'Cleaned', endsProcesses: false };

/** Releases each agent that a debugger can, ends what else is `clean`, and leaves the rest. */
export const cleanAll: TerminalRemedy<ReleaseTarget | SignalTarget> = {
  kind: 'clean all',
  verb: NEUTRAL,
  // What it ends is `clean`, and so has passed every protection against that.
  harm: 'alters',
  refusals: TERMINAL_REFUSALS,
  meter: releaseMeter,

  consider(assessment, subjects) {
    const releasing = suggestedRelease.consider(assessment, subjects, {
      remedy: release.kind,
      mode: 'clean',
    });
    const rest = subjects.filter((each) => !releasing.steps.has(each));
    const ending = end.consider(assessment, rest, { remedy: end.kind, mode: 'clean' });

    const refusals: Refusals = new Map();
    for (const [subject, refusal] of ending.refusals) {
      refusals.set(subject, bothRefusals(assessment, subject, refusal, releasing.refusals.get(subject)));
    }
    const unlessEnding = releasing.steps.size > 0 ? release.verb : NEUTRAL;
    const freed = new Set([...releasing.consequences.freed, ...ending.consequences.freed]);
    return {
      steps: new Map<ObservedProcess, Step<ReleaseTarget | SignalTarget>>([
        ...releasing.steps,
        ...ending.steps,
      ]),
      refusals,
      consequences: { ...ending.consequences, freed },
      verb: ending.steps.size > 0 ? end.verb : unlessEnding,
    };
  },

  act: (target, context) => ('release' in target ? release.act(target, context) : end.act(target, context)),
};

function bothRefusals(
  { ledger, label }: Assessment,
  subject: ObservedProcess,
  notEnded: TerminalRefusal,
  notReleased: TerminalRefusal | undefined,
): TerminalRefusal {
  const mightBeReleased = label(subject).kind === 'agent' && ledger.leaksHeldBy(subject).length > 0;
  if (!notReleased || !mightBeReleased) return { ...notEnded, run: undefined };
  return { kind: 'neitherEndedNorReleased', facts: { end: notEnded, release: notReleased } };
}
