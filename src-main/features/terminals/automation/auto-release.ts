import { AUTO_RELEASE } from '../../../contract/audit/actors.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import { findingKey, groupFindings, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { HOUR_MS, MINUTE_MS } from '../../../contract/units.ts';
import { readProtectList } from '../../../core/processes/protect-list.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { execute, type Order } from '../../../core/remedies/executor.ts';
import { makePlan } from '../../../core/remedies/plan.ts';
import { logFailure } from '../../../system/log.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { release } from '../release/release.ts';

/** A fast leaker is paused no more often than this, unless the pool is filling up. */
const REST_MS = 10_000;
/** The wait after a failure. It doubles with each further one. */
const BACK_OFF = { firstMs: MINUTE_MS, longestMs: HOUR_MS };

interface Latest {
  at: number;
  /** How many in a row have freed nothing. */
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

  /** The findings that are listed, and that it could release as things stand. */
  candidates(assessment: Assessment, usage: Usage): FindingGroup[] {
    const listed = assessment.policy.settings.pty.auto_release;
    if (listed.length === 0) return [];
    const groups = groupFindings(usage.suspected_leaks);
    return groups.filter((group) => isListed(assessment, listed, group) && canRelease(assessment, group));
  }

  hasFailed({ lead }: FindingGroup): boolean {
    return (this.#latest.get(findingKey(lead))?.failures ?? 0) > 0;
  }

  isDue({ lead }: FindingGroup, usage: Usage): boolean {
    const latest = this.#latest.get(findingKey(lead));
    return !latest || performance.now() - latest.at >= waitAfter(latest.failures, usage);
  }

  async release(group: FindingGroup): Promise<void> {
    const order = { remedy: release, request: requestFor(group), route: AUTO_RELEASE };
    const { result } = await execute(this.#scanner, order);
    for (const each of result.skipped) {
      logFailure(`${AUTO_RELEASE} left ${describeSubject(each)} alone`, each.reason);
    }

    const key = findingKey(group.lead);
    const failures = result.freed_ptys > 0 ? 0 : (this.#latest.get(key)?.failures ?? 0) + 1;
    this.#latest.set(key, { at: performance.now(), failures });
    for (const [each, { at }] of this.#latest) {
      if (performance.now() - at > 2 * BACK_OFF.longestMs) this.#latest.delete(each);
    }
  }
}

export function waitAfter(failures: number, { pool_level: level }: Pick<Usage, 'pool_level'>): number {
  if (failures > 0) return Math.min(BACK_OFF.firstMs * 2 ** (failures - 1), BACK_OFF.longestMs);
  return level === 'ok' ? REST_MS : 0;
}

function requestFor({ members }: FindingGroup): Order['request'] {
  return { remedy: release.kind, mode: 'unattended', targets: members };
}

/** By what it runs. Unlike in `safety.protect`, merely working in a listed folder does not count. */
function isListed({ ledger, label }: Assessment, listed: string[], { lead }: FindingGroup): boolean {
  const subject = ledger.tree.get(lead.pid);
  return readProtectList(listed).some((entry) => subject && entry.covers({ folder: null }, label(subject)));
}

function canRelease(assessment: Assessment, group: FindingGroup): boolean {
  const { targets, skipped } = makePlan(assessment, release, requestFor(group));
  if (targets.length > 0) return true;
  logFailure(`${AUTO_RELEASE} leaves ${describeSubject(group.lead)} alone`, skipped[0]?.reason);
  return false;
}
