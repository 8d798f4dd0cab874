import type { AppTarget, TaskTarget } from '../../../contract/remedies/target.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { consequencesOfEnding } from '../ledger/consequences.ts';
import { taskOf } from '../ledger/place.ts';
import { terminalMeter } from '../remedies/meter.ts';
import { commandFor, TERMINAL_REFUSALS, type Refusals, type TerminalRefusal } from '../remedies/refusals.ts';
import { reasonFor, type TerminalRemedy } from '../remedies/remedy.ts';
import { howToResume } from '../remedies/resume.ts';
import { risksOfEnding } from '../remedies/risks.ts';
import { appOf, bringBack, refuseApp, restartApp } from './restart-app.ts';
import { goingWith, refuseTask, restartTask, runningTaskOf, type SessionHost } from './restart-task.ts';

/** A task or an app, which is restarted as one. */
interface Whole {
  main: ObservedProcess;
  /** The processes that are told to quit. */
  parts: ObservedProcess[];
  /** Which task or app it is. */
  step: { task: string } | { app: string };
  leaker: ObservedProcess;
}

type RestartTarget = TaskTarget | AppTarget;

/** Ends a Honk task's agent or a macOS app politely, and brings it back. */
export function restartWith(sessionHost: SessionHost): TerminalRemedy<RestartTarget> {
  return {
    ...restart,
    act: (target, context) =>
      'task' in target ? restartTask(target, context.scanner, sessionHost) : restartApp(target, context),
  };
}

/** All that it takes to plan one. */
export const restart: Omit<TerminalRemedy<RestartTarget>, 'act'> = {
  kind: 'restart',
  verb: { present: 'Restart', past: 'Restarted', endsProcesses: true },
  harm: 'ends',
  needsNaming: true,
  refusals: TERMINAL_REFUSALS,
  meter: terminalMeter,

  concerns: (assessment, subject) =>
    assessment.label(subject).desktopApp !== null || runningTaskOf(assessment, subject) !== null,

  consider(assessment, subjects) {
    const refusals: Refusals = new Map();
    const wholes = new Map<ObservedProcess, Whole>();
    for (const subject of subjects) {
      const found = wholeOf(assessment, subject);
      if ('main' in found) wholes.set(found.main, found);
      else refusals.set(subject, found);
    }

    const parts = [...wholes.values()].flatMap((whole) => whole.parts);
    const consequences = consequencesOfEnding(assessment.ledger, parts);
    const steps = new Map<ObservedProcess, Step<RestartTarget>>();
    for (const [main, whole] of wholes) {
      const risks = risksOfEnding(assessment, main, consequences, { isContinued: false });
      steps.set(main, { reason: reasonOf(assessment, whole), ...whole.step, risks });
    }
    return { steps, refusals, consequences };
  },

  finish: bringBack,
};

/** The task comes first, since an agent may run from inside an app's bundle. */
function wholeOf(assessment: Assessment, subject: ObservedProcess): Whole | TerminalRefusal {
  const task = runningTaskOf(assessment, subject);
  if (task) {
    const { main, name } = task;
    const leaker = leakerAmong(assessment, [subject, ...goingWith(assessment, task)], main);
    return refuseTask(assessment, task, subject) ?? { main, parts: [main], step: { task: name }, leaker };
  }
  const app = appOf(assessment, subject);
  if (!app) return refuseOther(assessment, subject);
  const { main, parts, bundle } = app;
  const leaker = leakerAmong(assessment, parts, main);
  return refuseApp(assessment, app) ?? { main, parts, step: { app: displayText(bundle) }, leaker };
}

function leakerAmong(
  { findings }: Assessment,
  candidates: ObservedProcess[],
  main: ObservedProcess,
): ObservedProcess {
  return candidates.find((each) => findings.has(each)) ?? main;
}

function refuseOther(assessment: Assessment, subject: ObservedProcess): TerminalRefusal {
  const run = commandFor('clean', [subject]);
  const task = taskOf(assessment, subject);
  if (task) return { kind: 'strayedFromTask', facts: { task }, run };
  const resume = howToResume(assessment, subject);
  return resume ? { kind: 'inOwnTerminal', resume, run } : { kind: 'notRestartable', run };
}

/** The leak is often in an app's helper, or in an agent's worker. */
function reasonOf(assessment: Assessment, { main, leaker, step }: Whole): string {
  const reason = reasonFor(assessment, leaker);
  if (leaker === main) return reason;
  return `${'app' in step ? 'has a helper' : 'runs a process'} (PID ${leaker.pid}) that ${reason}`;
}
