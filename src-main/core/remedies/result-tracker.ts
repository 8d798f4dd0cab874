import { isSameProcess, type ProcessRef } from '../../contract/processes/process.ts';
import { stillExiting } from '../../contract/remedies/requests.ts';
import { unchangedFigures, type Attempt, type Outcome, type Result } from '../../contract/remedies/result.ts';
import { GRACE_SECS } from '../../contract/remedies/wording.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { createSerial } from '../../system/serial.ts';
import { recordOutcomes, type Route } from './audit.ts';
import type { ActContext, Remedy } from './remedy.ts';
import { isAnyRunning, VANISHED } from './signal.ts';

/** A process that exits later than this after a signal may have been ended by anyone, so the audit trail claims nothing. */
const CREDIT_MS = 30_000;

/** Measures and records what a remedy has done: at once, and again if a target exits after all. */
export class ResultTracker {
  readonly #remedy: Remedy;
  readonly #route: Route;
  readonly #context: ActContext;
  readonly #madeAt = performance.now();
  readonly #inTurn = createSerial();
  #attempts: Attempt[];
  /** The attempts whose outcome is not in the audit trail yet. */
  #unrecorded: Attempt[];

  constructor(remedy: Remedy, route: Route, context: ActContext, attempts: Attempt[]) {
    this.#remedy = remedy;
    this.#route = route;
    this.#context = context;
    this.#attempts = attempts;
    this.#unrecorded = attempts;
  }

  /** What ends along with the targets takes a moment to notice, and gets until the deadline. */
  async measure(deadline: number): Promise<Result> {
    const { plan } = this.#context;
    const judged = this.#attempts.map((each) => this.#goneIsEnded(each));
    const measurement = await this.#remedy.meter?.measure(this.#context, judged, deadline);
    const { attempts = judged, figures = unchangedFigures(plan), audited } = measurement ?? {};

    const outcomes = this.#unrecorded.map((each) => {
      const index = this.#attempts.indexOf(each);
      // A process that had gone before its signal gets no figures in the trail, since Honk freed nothing.
      const measured = each === judged[index] ? attempts[index] : undefined;
      return { ...each, ...measured, ...audited };
    });
    recordOutcomes(plan.remedy, outcomes, this.#route);
    this.#unrecorded = [];
    return { verb: plan.verb, attempts, skipped: plan.skipped, ...figures };
  }

  awaits(subject: ProcessRef): boolean {
    return stillExiting(this.#attempts).some((survivor) => isSameProcess(survivor, subject));
  }

  /** The new result if a target has exited since the last look, and otherwise null. */
  followUp(): Promise<Result | null> {
    // Reopening an app takes longer than the wait between two looks, and must happen once.
    return this.#inTurn(() => this.#lookAgain());
  }

  async #lookAgain(): Promise<Result | null> {
    const late = new Map<Attempt, Attempt>();
    for (const survivor of stillExiting(this.#attempts)) {
      const hasExited = (await isAnyRunning(this.#context.scanner, survivor)) === false;
      if (hasExited) late.set(survivor, { ...withoutSurvivors(survivor), ...(await this.#finish(survivor)) });
    }
    if (late.size === 0) return null;

    this.#attempts = this.#attempts.map((each) => late.get(each) ?? each);
    const isRecent = performance.now() - this.#madeAt < CREDIT_MS;
    this.#unrecorded = [...late.values()].filter((each) => isRecent || !('signal' in each));
    return this.measure(performance.now() + SECOND_MS);
  }

  async #finish(survivor: Attempt): Promise<Outcome> {
    if (this.#remedy.finish) return this.#remedy.finish(survivor, this.#context);
    const delay = 'signal' in survivor ? `, more than ${GRACE_SECS} s after it was asked to end` : '';
    return { outcome: 'ended', success: true, summary: `has ended${delay}` };
  }

  /** The audit trail tells the two apart. To one who wanted it ended, a process that is gone is a success. */
  #goneIsEnded(attempt: Attempt): Attempt {
    const wasToEnd = 'signal' in attempt && this.#context.plan.verb.endsProcesses;
    return wasToEnd && attempt.outcome === VANISHED.outcome
      ? { ...attempt, outcome: 'ended', success: true }
      : attempt;
  }
}

function withoutSurvivors(attempt: Attempt): Attempt {
  return 'members' in attempt ? { ...attempt, survivors: undefined } : attempt;
}
