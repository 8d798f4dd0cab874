import { findingKey, groupFindings, type FindingGroup } from '../contract/leaks/finding-groups.ts';
import type { Usage } from '../contract/leaks/usage.ts';
import { describeSubject } from '../contract/remedies/wording.ts';
import { HOUR_MS, MINUTE_MS } from '../contract/units.ts';
import type { Assessment } from '../leaks/assessment.ts';
import type { Scanner } from '../leaks/scanner.ts';
import { readProtectList } from '../processes/protect-list.ts';
import { execute, type Order } from '../remedies/executor.ts';
import { makePlan } from '../remedies/plan.ts';
import { release } from '../remedies/release/release.ts';
import { logFailure } from '../system/log.ts';

export const AUTO_RELEASE = 'auto-release';
/** A fast leaker is paused no more often than this, unless the pool is filling up. */
const REST_MS = 10_000;
/** The wait after a failure. It doubles with each further one. */
const BACK_OFF = { firstMs: MINUTE_MS, longestMs: HOUR_MS };

interface Latest {
  at: number;
  failures: number;
}

/** Releases the programs in `pty.auto_release`, with nobody watching. */
export class AutoReleaser {
  readonly #scanner: Scanner;
  /** The latest release of each finding, by its key. */
  readonly #latest = new Map<string, Latest>();

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
  }

  /** The findings that it will see to, now or after a rest. They need no alert, and no auto-kill. */
  takesOn(assessment: Assessment, usage: Usage, now = performance.now()): FindingGroup[] {
    const listed = assessment.policy.settings.pty.auto_release;
    if (listed.length === 0) return [];
    return groupFindings(usage.suspected_leaks).filter((group) => {
      if (!isListed(assessment, listed, group) || this.#isBackingOff(group, now)) return false;
      const { targets, skipped } = makePlan(assessment, release, requestFor(group));
      const [first] = skipped;
      if (first && targets.length === 0) {
        logFailure(`${AUTO_RELEASE} leaves ${describeSubject(first)} alone`, first.reason);
      }
      return targets.length > 0;
    });
  }

  isDue({ lead }: FindingGroup, { pool_level: level }: Usage, now = performance.now()): boolean {
    const last = this.#latest.get(findingKey(lead));
    return !last || level !== 'ok' || now - last.at >= REST_MS;
  }

  async release(group: FindingGroup): Promise<void> {
    const order = { remedy: release, request: requestFor(group), route: AUTO_RELEASE };
    const { result } = await execute(this.#scanner, order);
    for (const each of result.skipped) {
      logFailure(`${AUTO_RELEASE} left ${describeSubject(each)} alone`, each.reason);
    }

    const now = performance.now();
    for (const [key, { at }] of this.#latest) {
      if (now - at > 2 * BACK_OFF.longestMs) this.#latest.delete(key);
    }
    const key = findingKey(group.lead);
    const failures = result.freed_ptys > 0 ? 0 : (this.#latest.get(key)?.failures ?? 0) + 1;
    this.#latest.set(key, { at: now, failures });
  }

  #isBackingOff({ lead }: FindingGroup, now: number): boolean {
    const { at = 0, failures = 0 } = this.#latest.get(findingKey(lead)) ?? {};
    const waitMs = Math.min(BACK_OFF.firstMs * 2 ** (failures - 1), BACK_OFF.longestMs);
    return failures > 0 && now - at < waitMs;
  }
}

function requestFor({ members }: FindingGroup): Order['request'] {
  return { remedy: release.kind, mode: 'unattended', targets: members };
}

/** By what it runs. Unlike in `safety.protect`, merely working in a listed folder does not count. */
function isListed({ ledger, label }: Assessment, listed: string[], { lead }: FindingGroup): boolean {
  const subject = ledger.tree.get(lead.pid);
  return readProtectList(listed).some((entry) => subject && entry.covers({ folder: null }, label(subject)));
}
