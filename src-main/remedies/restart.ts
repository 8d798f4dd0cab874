import type { Target } from '../contract/remedies/plan.ts';
import type { Outcome } from '../contract/remedies/result.ts';
import { displayText, errorMessage } from '../contract/text/display-text.ts';
import { SECOND_MS } from '../contract/units.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding } from '../leaks/consequences.ts';
import { nameOf } from '../leaks/describe.ts';
import { taskOf } from '../leaks/place.ts';
import { resumeOf } from '../leaks/resume.ts';
import { risksOfEnding } from '../leaks/risks.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';
import { askToQuit, reopen } from './desktop-apps.ts';
import { exitsBy, GRACE_SECS } from './liveness.ts';
import {
  commandFor,
  reasonFor,
  type Occasion,
  type Refusal,
  type Refusals,
  type Remedy,
  type Step,
} from './remedy.ts';

/** The outermost bundle, and only for the executable that the system starts for it. */
const MAIN_EXECUTABLE = /^((?:(?!\.app\/).)*\.app)\/Contents\/MacOS\/[^/]+$/;

interface App {
  bundle: string;
  main: ObservedProcess;
  /** The main process and its helpers. */
  parts: ObservedProcess[];
}

/** Asks a macOS app to quit, and reopens it. It is never signalled. */
export const restart: Remedy = {
  kind: 'restart',
  manner: { verb: 'Restart', past: 'Restarted', endsProcesses: true },
  needsNaming: true,

  concerns: (assessment, subject) => assessment.label(subject).desktopApp !== null,

  consider(assessment, subjects) {
    const refusals: Refusals = new Map();
    const apps = new Map<ObservedProcess, App>();
    for (const subject of subjects) {
      const app = appOf(assessment, subject);
      const refusal = app ? refuseApp(assessment, app) : refuseOther(assessment, subject);
      if (refusal) refusals.set(subject, refusal);
      else if (app) apps.set(app.main, app);
    }

    const parts = [...apps.values()].flatMap((app) => app.parts);
    const consequences = consequencesOfEnding(assessment.ledger, parts);
    const steps = new Map<ObservedProcess, Step>();
    for (const [main, app] of apps) {
      const risks = risksOfEnding(assessment, main, consequences, false);
      steps.set(main, { reason: reasonOf(assessment, app), app: displayText(app.bundle), risks });
    }
    return { steps, refusals, consequences };
  },

  async act(target, occasion) {
    if (!(await askToQuit(target.pid))) {
      return {
        outcome: 'denied',
        success: false,
        summary: 'could not be asked to quit, and was left as it is',
      };
    }
    const hasQuit = await exitsBy(occasion.scanner, target, performance.now() + GRACE_SECS * SECOND_MS);
    if (hasQuit) return bringBack(target, occasion);
    const summary = 'was asked to quit and is still open; it may be asking about unsaved work';
    return { outcome: 'waiting', success: false, summary };
  },

  finish: bringBack,
};

async function bringBack({ pid }: Target, { scanner, before }: Occasion): Promise<Outcome> {
  const main = before.ledger.tree.get(pid);
  const app = main && appOf(before, main);
  if (!app) throw new Error(`PID ${pid} was not planned as an app.`);
  // A helper that is still on its way out may hold the app's lock.
  const deadline = performance.now() + GRACE_SECS * SECOND_MS;
  for (const part of app.parts) await exitsBy(scanner, refOf(part), deadline);
  try {
    await reopen(app.bundle);
    return { outcome: 'restarted', success: true, summary: 'has quit, and was reopened' };
  } catch (error) {
    return {
      outcome: 'ended',
      success: false,
      summary: `has quit, but did not reopen: ${errorMessage(error)}`,
    };
  }
}

function appOf({ ledger, label }: Assessment, subject: ObservedProcess): App | null {
  if (label(subject).desktopApp === null) return null;
  for (const main of [subject, ...ledger.tree.ancestors(subject)].toReversed()) {
    const bundle = MAIN_EXECUTABLE.exec(main.executable ?? '')?.[1];
    const isPart = ({ executable }: ObservedProcess): boolean =>
      executable?.startsWith(`${bundle}/`) === true;
    if (bundle && isPart(subject)) {
      return { bundle, main, parts: [main, ...ledger.tree.descendants(main).filter(isPart)] };
    }
  }
  return null;
}

function refuseApp(assessment: Assessment, { main, parts }: App): Refusal | null {
  if (!assessment.canRestartApps) return { reason: 'only macOS can ask an app to quit' };
  if (main.uid !== assessment.policy.self.uid) return { reason: 'it belongs to another user' };
  if (main.state === 'stopped') return { reason: 'it is stopped, and has to be continued first' };
  for (const part of parts) {
    const protection = assessment.whyProtected(part);
    if (protection) {
      return { reason: `${nameOf(assessment, part)} (PID ${part.pid}) would quit too, and ${protection}` };
    }
  }
  return null;
}

function refuseOther(assessment: Assessment, subject: ObservedProcess): Refusal {
  const task = taskOf(assessment, subject);
  if (task) return { reason: `it is part of ${task}, which honk agency stops and starts` };
  const resume = resumeOf(assessment, subject);
  const reason = resume
    ? 'it runs in your own terminal, where only you can start it again'
    : 'it is not part of a running macOS app, which is all that Honk can reopen';
  return { reason, resume, run: commandFor('clean', [subject]) };
}

/** The leak is often in one of the app's helpers. */
function reasonOf(assessment: Assessment, { main, parts }: App): string {
  const leaker = parts.find((each) => assessment.findings.has(each)) ?? main;
  const reason = reasonFor(assessment, leaker);
  return leaker === main ? reason : `has a helper (PID ${leaker.pid}) that ${reason}`;
}
