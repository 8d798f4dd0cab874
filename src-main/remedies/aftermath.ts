import { isSameProcess, type ProcessRef } from '../contract/processes/process-ref.ts';
import type { Plan } from '../contract/remedies/plan.ts';
import type { Attempt, Result } from '../contract/remedies/result.ts';
import { SECOND_MS } from '../contract/units.ts';
import type { Assessment } from '../leaks/assessment.ts';
import { consequencesOfEnding } from '../leaks/consequences.ts';
import type { Scanner } from '../leaks/scanner.ts';
import { refOf } from '../processes/observation.ts';
import { logFailure } from '../system/log.ts';
import { recordOutcomes, type Route } from './audit.ts';
import { describeLateExit, exitsBy, isRunning } from './liveness.ts';
import { countFreed, totalsOf } from './measure.ts';
import { VANISHED } from './signal.ts';

interface Deed {
  scanner: Scanner;
  route: Route;
  plan: Plan;
  before: Assessment;
  attempts: Attempt[];
}

/** Measures what a remedy has done: at once, and again if a survivor exits after all. */
export class Aftermath {
  readonly #deed: Deed;
  #attempts: Attempt[];

  constructor(deed: Deed) {
    this.#deed = deed;
    this.#attempts = deed.plan.manner.endsProcesses ? deed.attempts.map(goneIsEnded) : deed.attempts;
  }

  /** Those that were hung up take a moment to notice, and get until the deadline. */
  async measure(deadline: number): Promise<Result> {
    const { scanner, plan, before } = this.#deed;
    const attempts = this.#attempts;
    const treated = attempts
      .filter(({ success }) => success)
      .flatMap(({ pid }) => before.ledger.tree.get(pid) ?? []);
    const ended = plan.manner.endsProcesses ? treated : [];
    const hungUp = [...consequencesOfEnding(before.ledger, ended).hungUp.keys()];
    for (const each of hungUp) await exitsBy(scanner, refOf(each), deadline);

    // A launcher's worker may go with it, though nothing hung it up.
    const descendants = ended.flatMap((each) => before.ledger.tree.descendants(each));
    const after = await this.#scanAgain();
    return {
      manner: plan.manner,
      attempts,
      skipped: plan.skipped,
      before: plan.totals,
      after: totalsOf(after),
      freed_ptys: countFreed(before, after, [...treated, ...hungUp, ...descendants]),
    };
  }

  awaits(subject: ProcessRef): boolean {
    return this.#survivors().some((survivor) => isSameProcess(survivor, subject));
  }

  /** The new result if a survivor has exited since the last look, and otherwise null. */
  async followUp(): Promise<Result | null> {
    const { scanner, plan, route } = this.#deed;
    const late = new Map<Attempt, Attempt>();
    for (const survivor of this.#survivors()) {
      const hasExited = (await isRunning(scanner, survivor)) === false;
      const ended = { ...survivor, outcome: 'ended', success: true, summary: describeLateExit(survivor) };
      if (hasExited) late.set(survivor, ended);
    }
    if (late.size === 0) return null;

    this.#attempts = this.#attempts.map((each) => late.get(each) ?? each);
    recordOutcomes(plan.remedy, [...late.values()], route);
    return this.measure(performance.now() + SECOND_MS);
  }

  #survivors(): Attempt[] {
    return this.#attempts.filter(({ outcome }) => outcome === 'survived');
  }

  /** What is done is done, so the caller must hear of it even if nothing can be measured. */
  async #scanAgain(): Promise<Assessment> {
    try {
      return await this.#deed.scanner.scan();
    } catch (error) {
      logFailure('What was freed could not be measured', error);
      return this.#deed.before;
    }
  }
}

/** The audit trail tells the two apart. To the caller, a process that is gone is a success. */
function goneIsEnded(attempt: Attempt): Attempt {
  return attempt.outcome === VANISHED.outcome ? { ...attempt, outcome: 'ended', success: true } : attempt;
}
