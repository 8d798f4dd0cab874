import type { Outcome } from '../../../contract/remedies/result.ts';
import type { Target } from '../../../contract/remedies/target.ts';
import { GRACE_SECS } from '../../../contract/remedies/wording.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { exitsBy } from '../../../core/remedies/signal.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { protectedPart, type TerminalRefusal } from '../remedies/refusals.ts';
import type { TerminalContext } from '../remedies/remedy.ts';
import { askToQuit, reopen } from './desktop-apps.ts';

/** The outermost bundle, and only for the executable that the system starts for it. */
const MAIN_EXECUTABLE = /^((?:(?!\.app\/).)*\.app)\/Contents\/MacOS\/[^/]+$/;

export interface App {
  bundle: string;
  main: ObservedProcess;
  /** The main process and its helpers. */
  parts: ObservedProcess[];
}

/** Asks a macOS app to quit, and reopens it. It is never signalled. */
export async function restartApp(target: Target, context: TerminalContext): Promise<Outcome> {
  if (!(await askToQuit(target.pid))) {
    const summary = 'could not be asked to quit, and was left as it is';
    return { outcome: 'denied', success: false, summary };
  }
  const hasQuit = await exitsBy(context.scanner, target, performance.now() + GRACE_SECS * SECOND_MS);
  if (hasQuit) return bringBack(target, context);
  const summary = 'was asked to quit and is still open; it may be asking about unsaved work';
  return { outcome: 'waiting', success: false, summary };
}

export async function bringBack({ pid }: Target, { scanner, before }: TerminalContext): Promise<Outcome> {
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
    const summary = `has quit, but did not reopen: ${errorMessage(error)}`;
    return { outcome: 'ended', success: false, summary };
  }
}

export function appOf({ ledger, label }: Assessment, subject: ObservedProcess): App | null {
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

export function refuseApp(assessment: Assessment, { main, parts }: App): TerminalRefusal | null {
  if (!assessment.canRestartApps) return { kind: 'notMac' };
  if (main.uid !== assessment.policy.self.uid) return { kind: 'otherUser' };
  if (main.state === 'stopped') return { kind: 'stopped' };
  const facts = protectedPart(assessment, parts);
  return facts && { kind: 'appPartProtected', facts };
}
