import { groupBy, sum } from '../../../contract/collections.ts';
import { processKey } from '../../../contract/processes/process.ts';
import type { Result } from '../../../contract/remedies/result.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import type { FindingReport, Usage } from '../../../contract/terminals/usage.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { SECOND_LOOK_MS } from '../../../core/processes/cpu-watch.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { readSignalled, type Route } from '../../../core/remedies/audit.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { isSparedForLowPid, LOW_PID, mayActUnattended } from '../../../core/remedies/refusals.ts';
import { logFailure } from '../../../system/log.ts';
import { readUsage } from '../findings/usage.ts';
import { end } from '../remedies/end.ts';

/** A scan that comes this much later than planned means that the machine slept. */
const SLEEP_SECS = 60;

/** Says whether this owner, or this group of orphans, should go now. */
export type Criterion = (group: FindingReport[], usage: Usage) => boolean;
type Pace = Pick<Settings['pty'], 'scan_interval_secs' | 'idle_after_secs'>;

export function exceedsAutoKill(group: FindingReport[], threshold: number): boolean {
  const wasted = sum(group, (each) => (each.kind === 'orphan' ? 1 : each.leaked_count + each.idle_count));
  return threshold > 0 && wasted > threshold;
}

/** Says who meets the criterion and is spared only for a low PID, in words that follow "leaves". Null for nobody. */
export function describeLowPidsSpared(usage: Usage, criterion: Criterion): string | null {
  const cleanable = usage.suspected_leaks.filter(({ action }) => action === 'clean');
  const wanted = [...groupBy(cleanable, ({ group }) => group).values()].filter((group) =>
    criterion(group, usage),
  );
  const [first, ...others] = wanted.flat().filter((each) => isSparedForLowPid(each, process.geteuid?.()));
  if (!first) return null;
  const rest = others.length > 0 ? `, and ${others.length} more for the same reason` : '';
  return `${first.name} (PID ${first.pid}) alone, since ${LOW_PID}${rest}. You can end it with: honk watchdog pty clean --pid ${first.pid}`;
}

/** Cleans with nobody watching, and so with more doubt than `clean` has. */
export class UnattendedCleaner {
  readonly #scanner: Scanner;
  readonly #route: Route;
  /** When each finding's unbroken run of scans as `clean` began. */
  #cleanSince = new Map<string, number>();
  /** Survivors, which get no second signal. The audit trail is what remembers them across a restart. */
  #signalled = new Set<string>();
  #notedAt: number | null = null;
  #holdUntil = 0;

  constructor(scanner: Scanner, route: Route) {
    this.#scanner = scanner;
    this.#route = route;
  }

  /** Call it with every scan, and with null for one that failed. */
  note(usage: Usage | null, pace: Pace, now = Date.now()): void {
    // After sleep or a jump of the clock every terminal looks quiet, though someone may just have been typing.
    const gapSecs = Math.abs(now - (this.#notedAt ?? now)) / SECOND_MS;
    if (gapSecs > pace.scan_interval_secs + SLEEP_SECS) {
      this.#holdUntil = now + pace.idle_after_secs * SECOND_MS;
    }
    this.#notedAt = now;

    const findings = usage?.suspected_leaks ?? [];
    const cleanable = findings.filter(
      (each) => each.action === 'clean' && mayActUnattended(each, process.geteuid?.()),
    );
    const since = (key: string): number => Math.min(now, this.#cleanSince.get(key) ?? now);
    this.#cleanSince = new Map(cleanable.map(processKey).map((key) => [key, since(key)]));
    if (usage) {
      this.#signalled = new Set(usage.processes.map(processKey).filter((key) => this.#signalled.has(key)));
    }
  }

  /** The next to go, by score. */
  next(usage: Usage, criterion: Criterion): FindingReport[] | undefined {
    const spared = describeLowPidsSpared(usage, criterion);
    if (spared) logFailure(`${this.#route} leaves`, spared);
    // The trail can be long, so it is read only when there is a candidate.
    if (!this.#choose(usage, criterion)) return undefined;
    try {
      for (const key of readSignalled(usage.suspected_leaks)) this.#signalled.add(key);
    } catch (error) {
      logFailure('Nothing is ended unattended while the audit trail cannot be read', error);
      return undefined;
    }
    return this.#choose(usage, criterion);
  }

  /** Ends one group at a time and measures again, until the criterion is met or an ending frees nothing. */
  async *clean(usage: Usage, criterion: Criterion): AsyncGenerator<Result> {
    let group = this.next(usage, criterion);
    while (group) {
      const request = { remedy: end.kind, mode: 'unattended' as const, targets: group };
      const { result } = await execute(this.#scanner, { remedy: end, request, route: this.#route });
      for (const each of result.attempts) this.#signalled.add(processKey(each));
      for (const each of result.skipped) {
        logFailure(`${this.#route} left ${describeSubject(each)} alone`, each.reason);
      }
      if (result.attempts.length > 0) yield result;
      if (result.freed_ptys === 0) return;
      group = this.next(await readUsage(this.#scanner), criterion);
    }
  }

  #choose(usage: Usage, criterion: Criterion): FindingReport[] | undefined {
    const eligible = usage.suspected_leaks.filter(
      (each) => each.action === 'clean' && this.#isRipe(processKey(each)),
    );
    return [...groupBy(eligible, ({ group }) => group).values()].find((group) => criterion(group, usage));
  }

  /** It has been `clean` in scans in a row that span a second, and has had no signal. */
  #isRipe(key: string): boolean {
    const now = this.#notedAt ?? 0;
    const cleanForMs = now - (this.#cleanSince.get(key) ?? now);
    return cleanForMs >= SECOND_LOOK_MS && now >= this.#holdUntil && !this.#signalled.has(key);
  }
}
