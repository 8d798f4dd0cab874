import type { Terms } from '../contract/remedies/plan.ts';
import { SECOND_MS } from '../contract/units.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding, findBystander } from '../leaks/consequences.ts';
import { readInvocation } from '../processes/invocation.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import { exitsBy } from './liveness.ts';
import type { Refusal, Remedy, Step } from './remedy.ts';
import { sendSignal, type Signal } from './signal.ts';

/** Time for a program to save and tidy up, while a person still waits willingly. */
export const GRACE_SECS = 3;

/** Ends a process with one signal. */
export const end: Remedy = {
  kind: 'end',
  manner: { verb: 'End', past: 'Ended', endsProcesses: true },

  consider(assessment, subjects, terms) {
    const isNamed = terms.mode === 'named' || terms.mode === 'force';
    const refusals = isNamed ? new Map<ObservedProcess, Refusal>() : refuseUnsafe(assessment, subjects);
    const chosen = subjects.filter((subject) => !refusals.has(subject));
    return {
      steps: new Map(chosen.map((subject) => [subject, stepFor(assessment, subject, terms)])),
      refusals,
      consequences: consequencesOfEnding(assessment.ledger, chosen),
    };
  },

  async act(target, scanner) {
    const { signal = 'SIGTERM' } = target;
    const failure = sendSignal(target, signal);
    if (failure) return failure;

    const hasExited = await exitsBy(scanner, target, performance.now() + GRACE_SECS * SECOND_MS);
    if (hasExited) return { outcome: 'ended', success: true, summary: 'has ended' };
    return {
      outcome: 'survived',
      success: false,
      summary: `is still running ${GRACE_SECS} s after ${signal}`,
    };
  },
};

/** Of processes that nobody named, only `clean` findings may go. */
function refuseUnsafe(assessment: Assessment, subjects: ObservedProcess[]): Map<ObservedProcess, Refusal> {
  const { ledger, label } = assessment;
  const refusals = new Map<ObservedProcess, Refusal>();
  const chosen: ObservedProcess[] = [];
  for (const subject of subjects) {
    const { action, why } = assessment.verdict(subject);
    if (action === 'clean') chosen.push(subject);
    else refusals.set(subject, { reason: why, run: commandToEnd(subject) });
  }

  // Targets that are each harmless can, between them, hold the last master of someone's job.
  for (const last of chosen.toReversed()) {
    const bystander = findBystander(ledger, label, consequencesOfEnding(ledger, chosen));
    if (!bystander) break;
    chosen.pop();
    refusals.set(last, { reason: `with the others, ending it would hang up PID ${bystander.pid}` });
  }
  return refusals;
}

function commandToEnd({ pid }: ObservedProcess): string[] {
  return ['honk', 'watchdog', 'pty', 'clean', '--pid', String(pid)];
}

function stepFor(assessment: Assessment, subject: ObservedProcess, { mode, whileHung }: Terms): Step {
  const finding = assessment.findings.get(subject);
  return {
    reason: whileHung ? 'is not responding' : (finding?.reason ?? 'was chosen by the user'),
    signal: mode === 'force' ? 'SIGKILL' : politeSignalFor(subject),
  };
}

/** An interactive shell ignores SIGTERM. */
function politeSignalFor(subject: ObservedProcess): Signal {
  return readInvocation(subject).interactiveShell ? 'SIGHUP' : 'SIGTERM';
}
