import type { Terms } from '../../../contract/remedies/plan.ts';
import type { SignalTarget } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { endProcess, politeSignalFor } from '../../../core/remedies/end-process.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { judgedLeaks, verdictOn } from '../findings/judge.ts';
import { objectionTo, whyAgentIsInUse } from '../findings/verdicts.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';
import { terminalMeter } from './meter.ts';
import { commandFor, TERMINAL_REFUSALS, type Refusals } from './refusals.ts';
import { reasonFor, type TerminalRemedy } from './remedy.ts';
import { howToResume } from './resume.ts';
import { risksOfEnding } from './risks.ts';

/** Ends a process with one signal. */
export const end: TerminalRemedy<SignalTarget> = {
  kind: 'end',
  verb: { present: 'End', past: 'Ended', endsProcesses: true },
  harm: 'ends',
  refusals: TERMINAL_REFUSALS,
  meter: terminalMeter,

  consider(assessment, subjects, terms) {
    const refusals = refuse(assessment, subjects, terms);
    const chosen = subjects.filter((subject) => !refusals.has(subject));
    const consequences = consequencesOfEnding(assessment.ledger, chosen);
    const steps = new Map(
      chosen.map((subject) => [subject, stepFor(assessment, subject, terms, consequences)]),
    );
    return { steps, refusals, consequences };
  },

  act: endProcess,
};

function refuse(assessment: Assessment, subjects: ObservedProcess[], { mode }: Terms): Refusals {
  if (mode === 'force') return new Map();
  return mode === 'named' ? refuseDebugged(assessment, subjects) : refuseUnsafe(assessment, subjects);
}

/** SIGCONT does not move a process that a debugger has paused. */
function refuseDebugged({ evidence }: Assessment, subjects: ObservedProcess[]): Refusals {
  const paused = subjects.filter((each) => each.state === 'stopped' && evidence.get(each)?.isBeingDebugged);
  const force = (subject: ObservedProcess): string[] => [...commandFor('clean', [subject]), '--force'];
  return new Map(paused.map((subject) => [subject, { kind: 'debugged', run: force(subject) }]));
}

/** Of processes that nobody named, only `clean` findings may go. */
function refuseUnsafe(assessment: Assessment, subjects: ObservedProcess[]): Refusals {
  const refusals: Refusals = new Map();
  const chosen: ObservedProcess[] = [];
  for (const subject of subjects) {
    const verdict = verdictOn(assessment, subject);
    if (verdict.action === 'clean') chosen.push(subject);
    else {
      const run = commandFor('clean', neededWith(assessment, subject));
      refusals.set(subject, { kind: 'notClean', facts: verdict, run });
    }
  }

  // Targets that are each harmless can, between them, hold the last master of someone's job.
  for (const last of chosen.toReversed()) {
    const objection = objectionTo(assessment, consequencesOfEnding(assessment.ledger, chosen));
    if (!objection) break;
    chosen.pop();
    refusals.set(last, { kind: 'harmfulTogether', facts: { objection }, run: commandFor('clean', [last]) });
  }
  return refusals;
}

/** One helper of a group leak frees little or nothing by itself. An agent is someone's work, and goes alone. */
function neededWith(assessment: Assessment, subject: ObservedProcess): ObservedProcess[] {
  const finding = judgedLeaks(assessment).get(subject);
  const isAgent = (each: ObservedProcess): boolean => assessment.label(each).kind === 'agent';
  if (finding?.program === undefined || isAgent(subject)) return [subject];
  return finding.consequences.ended.filter((each) => !isAgent(each));
}

function stepFor(
  assessment: Assessment,
  subject: ObservedProcess,
  { mode, whileHung }: Terms,
  consequences: Consequences,
): Step<SignalTarget> {
  const resume = howToResume(assessment, subject);
  const missing = whyAgentIsInUse(assessment, subject);
  const needsContinuing = subject.state === 'stopped' && mode !== 'force';
  const risks = risksOfEnding(assessment, subject, consequences, {
    isContinued: needsContinuing,
    countsPtys: !whileHung,
  });
  return {
    reason: whileHung ? 'is not responding' : reasonFor(assessment, subject),
    ...(missing && { caution: displayText(missing) }),
    ...(risks.length > 0 && { risks }),
    ...(needsContinuing && { stopped: true }),
    ...(resume && { resume }),
    signal: mode === 'force' ? 'SIGKILL' : politeSignalFor(subject),
  };
}
