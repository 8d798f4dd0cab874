import { sum } from '../../contract/collections.ts';
import { isSameProcess, type ProcessRef } from '../../contract/processes/process-ref.ts';
import { lingerersOf } from '../../contract/remedies/requests.ts';
import type { Attempt, Outcome, Result } from '../../contract/remedies/result.ts';
import { SECOND_MS } from '../../contract/units.ts';
import type { Assessment } from '../../features/terminals/assessment/assessment.ts';
import { consequencesOfEnding } from '../../features/terminals/ledger/consequences.ts';
import type { Pty } from '../../features/terminals/ledger/ledger.ts';
import { countFreed, totalsOf } from '../../features/terminals/remedies/meter.ts';
import { logFailure } from '../../system/log.ts';
import { createSerial } from '../../system/serial.ts';
import { refOf, type ObservedProcess } from '../processes/observation.ts';
import { recordOutcomes, type Route } from './audit.ts';
import { describeLateExit, exitsBy, isRunning } from './liveness.ts';
import type { Occasion, Remedy } from './remedy.ts';
import { VANISHED } from './signal.ts';

/** A process that exits later than this after a signal may have been ended by anyone, so the audit trail claims nothing. */
const CREDIT_MS = 30_000;

interface Deed extends Occasion {
  remedy: Remedy;
  route: Route;
}

/** Measures and records what a remedy has done: at once, and again if a target exits after all. */
export class Aftermath {
  readonly #deed: Deed;
  readonly #madeAt = performance.now();
  readonly #inTurn = createSerial();
  #attempts: Attempt[];
  /** The attempts whose outcome is not in the audit trail yet. */
  #unrecorded: Attempt[];

  constructor(deed: Deed, attempts: Attempt[]) {
    this.#deed = deed;
    this.#attempts = attempts;
    this.#unrecorded = attempts;
  }

  /** Those that were hung up take a moment to notice, and get until the deadline. */
  async measure(deadline: number): Promise<Result> {
    const { scanner, plan, before, route } = this.#deed;
    const attempts = this.#attempts.map((each) => this.#goneIsEnded(each));
    for (const each of this.#hungUpBy(attempts)) await exitsBy(scanner, refOf(each), deadline);

    const after = await this.#scanAgain();
    const freedBy = (some: Attempt[]): number => {
      // A process that carries on also closes PTYs of its own accord.
      const atMost = sum(some, (each) => each.given_up ?? Infinity);
      return Math.min(countFreed(before, after, this.#touchedBy(some), this.#replacedBy(some)), atMost);
    };
    const measured = (each: Attempt): Attempt => ({ ...each, freed_ptys: freedBy([each]) });
    const together = attempts.length > 1 ? { freed_together: freedBy(attempts) } : {};
    const outcomes = this.#unrecorded.map((each) => ({ ...measured(each), ...together }));
    recordOutcomes(plan.remedy, outcomes, route);
    this.#unrecorded = [];
    return {
      manner: plan.manner,
      attempts: attempts.map(measured),
      skipped: plan.skipped,
      before: plan.totals,
      after: totalsOf(after),
      freed_ptys: freedBy(attempts),
    };
  }

  awaits(subject: ProcessRef): boolean {
    return lingerersOf(this.#attempts).some((lingerer) => isSameProcess(lingerer, subject));
  }

  /** The new result if a target has exited since the last look, and otherwise null. */
  followUp(): Promise<Result | null> {
    // Reopening an app takes longer than the wait between two looks, and must happen once.
    return this.#inTurn(() => this.#lookAgain());
  }

  async #lookAgain(): Promise<Result | null> {
    const late = new Map<Attempt, Attempt>();
    for (const lingerer of lingerersOf(this.#attempts)) {
      const hasExited = (await isRunning(this.#deed.scanner, lingerer)) === false;
      if (hasExited) late.set(lingerer, { ...lingerer, ...(await this.#finish(lingerer)) });
    }
    if (late.size === 0) return null;

    this.#attempts = this.#attempts.map((each) => late.get(each) ?? each);
    const isOurDoing = (each: Attempt): boolean =>
      !each.signal || performance.now() - this.#madeAt < CREDIT_MS;
    this.#unrecorded = [...late.values()].filter(isOurDoing);
    return this.measure(performance.now() + SECOND_MS);
  }

  async #finish(lingerer: Attempt): Promise<Outcome> {
    const outcome = await this.#deed.remedy.finish?.(lingerer, this.#deed);
    return outcome ?? { outcome: 'ended', success: true, summary: describeLateExit(lingerer) };
  }

  /** The audit trail tells the two apart. To one who wanted it ended, a process that is gone is a success. */
  #goneIsEnded(attempt: Attempt): Attempt {
    const isAsWanted = attempt.outcome === VANISHED.outcome && attempt.signal && this.#wasToEnd(attempt);
    return isAsWanted ? { ...attempt, outcome: 'ended', success: true } : attempt;
  }

  #wasToEnd({ release, sessions }: Attempt): boolean {
    return this.#deed.plan.manner.endsProcesses && !release && !sessions;
  }

  #treatedBy(attempts: Attempt[]): ObservedProcess[] {
    // An app that has quit has let go of its PTYs, even if it could not be reopened.
    const effective = attempts.filter(({ success, outcome }) => success || outcome === 'ended');
    return effective.flatMap(({ pid }) => this.#deed.before.ledger.tree.get(pid) ?? []);
  }

  #endedBy(attempts: Attempt[]): ObservedProcess[] {
    return this.#treatedBy(attempts.filter((each) => this.#wasToEnd(each)));
  }

  #hungUpBy(attempts: Attempt[]): ObservedProcess[] {
    return [...consequencesOfEnding(this.#deed.before.ledger, this.#endedBy(attempts)).hungUp.keys()];
  }

  #touchedBy(attempts: Attempt[]): ObservedProcess[] {
    // A launcher's worker may go with it, though nothing hung it up.
    const descendants = this.#endedBy(attempts).flatMap((each) =>
      this.#deed.before.ledger.tree.descendants(each),
    );
    return [...this.#treatedBy(attempts), ...this.#hungUpBy(attempts), ...descendants];
  }

  /** A task that has started again has a new terminal for its old one, which frees nothing. */
  #replacedBy(attempts: Attempt[]): Pty[] {
    const agents = this.#treatedBy(attempts.filter(({ task, success }) => task && success));
    return agents.flatMap((agent) => this.#deed.before.ledger.account(agent).terminal ?? []);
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
