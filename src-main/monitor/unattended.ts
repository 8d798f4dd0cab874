import { groupBy, sum } from '../contract/collections.ts';
import type { FindingReport, Usage } from '../contract/leaks/usage.ts';
import { processKey } from '../contract/processes/process-ref.ts';
import type { Result } from '../contract/remedies/result.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { SECOND_MS } from '../contract/units.ts';
import type { Scanner } from '../leaks/scanner.ts';
import type { Route } from '../remedies/audit.ts';
import { end } from '../remedies/end.ts';
import { execute } from '../remedies/executor.ts';
import { makePlan, mayActUnattended } from '../remedies/plan.ts';
import { describeUsage } from './usage.ts';

/** A scan that comes this much later than planned means that the machine slept. */
const SLEEP_SECS = 60;

/** Says whether this owner, or this group of orphans, should go now. */
export type Criterion = (group: FindingReport[], usage: Usage) => boolean;

export function exceedsAutoKill(group: FindingReport[], threshold: number): boolean {
  const wasted = sum(group, (each) => (each.kind === 'orphan' ? 1 : each.leaked_count + each.idle_count));
  return threshold > 0 && wasted > threshold;
}

/** Cleans with nobody watching, and so with more doubt than `clean` has. */
export class UnattendedCleaner {
  readonly #scanner: Scanner;
  readonly #route: Route;
  #seenLast = new Set<string>();
  #confirmed = new Set<string>();
  /** One attempt each: a second signal makes many programs skip their own clean-up. */
  #attempted = new Set<string>();

  #notedAt: number | null = null;
  #holdUntil = 0;

  constructor(scanner: Scanner, route: Route) {
    this.#scanner = scanner;
    this.#route = route;
  }

  /** Call it with every scan, and with null for one that failed. */
  note(
    usage: Usage | null,
    pace: Pick<Settings['pty'], 'scan_interval_secs' | 'idle_after_secs'>,
    now = Date.now(),
  ): void {
    // After sleep or a jump of the clock every terminal looks quiet, though someone may just have been typing.
    const gapSecs = Math.abs(now - (this.#notedAt ?? now)) / SECOND_MS;
    if (gapSecs > pace.scan_interval_secs + SLEEP_SECS) {
      this.#holdUntil = now + pace.idle_after_secs * SECOND_MS;
    }
    this.#notedAt = now;

    const cleanable =
      usage?.suspected_leaks
        .filter((each) => each.action === 'clean' && mayActUnattended(each, process.geteuid?.()))
        .map(processKey) ?? [];
    this.#confirmed = new Set(
      now < this.#holdUntil ? [] : cleanable.filter((key) => this.#seenLast.has(key)),
    );
    this.#seenLast = new Set(cleanable);
    if (usage) {
      this.#attempted = new Set(usage.processes.map(processKey).filter((key) => this.#attempted.has(key)));
    }
  }

  /** The next to go, by score, among the findings of two scans in a row. */
  next(usage: Usage, criterion: Criterion): FindingReport[] | undefined {
    const eligible = usage.suspected_leaks.filter(
      (each) =>
        each.action === 'clean' &&
        this.#confirmed.has(processKey(each)) &&
        !this.#attempted.has(processKey(each)),
    );
    return [...groupBy(eligible, ({ group }) => group).values()].find((group) => criterion(group, usage));
  }

  /** Ends one group at a time and measures again, until the criterion is met or an ending frees nothing. */
  async *clean(usage: Usage, criterion: Criterion): AsyncGenerator<Result> {
    let group = this.next(usage, criterion);
    while (group) {
      const request = { remedy: end.kind, mode: 'unattended' as const, targets: group };
      const plan = makePlan(await this.#scanner.scan(), end, request);
      const result = await execute(this.#scanner, { remedy: end, plan, route: this.#route });
      for (const each of result.attempts) this.#attempted.add(processKey(each));
      if (result.attempts.length > 0) yield result;
      if (result.freed_ptys === 0) return;
      group = this.next(describeUsage(await this.#scanner.scan()), criterion);
    }
  }
}
