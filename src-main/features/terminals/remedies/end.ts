import type { Target, Terms } from '../../../contract/remedies/plan.ts';
import type { Outcome } from '../../../contract/remedies/result.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { exitsBy, GRACE_SECS } from '../../../core/remedies/liveness.ts';
import {
  commandFor,
  reasonFor,
  type Refusals,
  type Remedy,
  type Step,
} from '../../../core/remedies/remedy.ts';
import { sendSignal, type Signal } from '../../../core/remedies/signal.ts';
import { logFailure } from '../../../system/log.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { objectionTo, whyAgentIsInUse } from '../findings/verdicts.ts';
import { consequencesOfEnding, type Consequences } from '../ledger/consequences.ts';
import { resumeOf } from './resume.ts';
import { risksOfEnding } from './risks.ts';

/** Ends a process with one signal. */
export const end: Remedy = {
  kind: 'end',
  manner: { verb: 'End', past: 'Ended', endsProcesses: true },

  consider(assessment, subjects, terms) {
    const refusals = refuse(assessment, subjects, terms);
    const chosen = subjects.filter((subject) => !refusals.has(subject));
    const consequences = consequencesOfEnding(assessment.ledger, chosen);
    const steps = new Map(
      chosen.map((subject) => [subject, stepFor(assessment, subject, terms, consequences)]),
    );
    return { steps, refusals, consequences };
  },

  async act(target, { scanner }) {
    const failure = sendSignal(target, target.signal ?? 'SIGTERM');
    if (failure) return failure;
    // A stopped process would keep the signal pending, and die whenever someone next continued it.
    if (target.stopped) sendSignal(target, 'SIGCONT');

    const hasExited = await exitsBy(scanner, target, performance.now() + GRACE_SECS * SECOND_MS);
    if (!hasExited) return survival(target, scanner);
    return {
      outcome: 'ended',
      success: true,
      summary: target.signal === 'SIGKILL' ? 'was forced to quit' : 'has ended',
    };
  },
};

function refuse(assessment: Assessment, subjects: ObservedProcess[], { mode }: Terms): Refusals {
  if (mode === 'force') return new Map();
  return mode === 'named' ? refuseDebugged(assessment, subjects) : refuseUnsafe(assessment, subjects);
}

/** SIGCONT does not move a process that a debugger has paused. */
function refuseDebugged({ evidence }: Assessment, subjects: ObservedProcess[]): Refusals {
  const paused = subjects.filter((each) => each.state === 'stopped' && evidence.get(each)?.isBeingDebugged);
  const reason =
    'a debugger has paused it, so a signal would wait and end it later. Detach the debugger first';
  return new Map(
    paused.map((subject) => [subject, { reason, run: [...commandFor('clean', [subject]), '--force'] }]),
  );
}

/** Of processes that nobody named, only `clean` findings may go. */
function refuseUnsafe(assessment: Assessment, subjects: ObservedProcess[]): Refusals {
  const refusals: Refusals = new Map();
  const chosen: ObservedProcess[] = [];
  for (const subject of subjects) {
    const { action, why } = assessment.verdict(subject);
    if (action === 'clean') chosen.push(subject);
    else refusals.set(subject, { reason: why, run: commandFor('clean', neededWith(assessment, subject)) });
  }

  // Targets that are each harmless can, between them, hold the last master of someone's job.
  for (const last of chosen.toReversed()) {
    const objection = objectionTo(assessment, consequencesOfEnding(assessment.ledger, chosen));
    if (!objection) break;
    chosen.pop();
    refusals.set(last, { reason: `with the others, ${objection}`, run: commandFor('clean', [last]) });
  }
  return refusals;
}

/** One helper of a group leak frees little or nothing by itself. An agent is someone's work, and goes alone. */
function neededWith({ findings, label }: Assessment, subject: ObservedProcess): ObservedProcess[] {
  const finding = findings.get(subject);
  const isAgent = (each: ObservedProcess): boolean => label(each).kind === 'agent';
  if (finding?.program === undefined || isAgent(subject)) return [subject];
  return finding.consequences.ended.filter((each) => !isAgent(each));
}

function stepFor(
  assessment: Assessment,
  subject: ObservedProcess,
  { mode, whileHung }: Terms,
  consequences: Consequences,
): Step {
  const resume = resumeOf(assessment, subject);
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

/** An interactive shell ignores SIGTERM. A subshell that it forked has its arguments, but not that habit. */
function politeSignalFor(subject: ObservedProcess): Signal {
  const isInteractive = readInvocation(subject).interactiveShell && !subject.forkedWithoutExec;
  return isInteractive ? 'SIGHUP' : 'SIGTERM';
}

/** A background job that touches its terminal while it tidies up is stopped again, half-way out. */
async function survival({ pid, signal }: Target, scanner: Scanner): Promise<Outcome> {
  const now = await scanner
    .scan('quick')
    .catch((error: unknown) => logFailure(`PID ${pid} was not scanned again`, error));
  const isStopped = now?.ledger.tree.get(pid)?.state === 'stopped';
  const summary = isStopped
    ? `is stopped ${GRACE_SECS} s after ${signal}, and may exit as soon as it is continued`
    : `is still running ${GRACE_SECS} s after ${signal}`;
  return { outcome: 'survived', success: false, summary };
}
