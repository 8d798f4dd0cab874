import type { Result } from '../../../contract/remedies/result.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import { findingKey, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import type { FindingReport, Usage } from '../../../contract/terminals/usage.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { AutoReleaser } from './auto-release.ts';
import { exceedsAutoKill, UnattendedCleaner, type Criterion } from './unattended.ts';

/** The findings that auto-release is for. */
export interface AutoReleases {
  toRelease: FindingGroup[];
  /** The keys of those that it is seeing to, which need no alert and no auto-kill. */
  handled: Set<string>;
  failed: Set<string>;
}

interface Supervisor {
  /** Asked afresh before each remedy, so that snoozing or quitting stops them at once. */
  mayActOn(group: FindingReport[]): boolean;
  onKill(result: Result): void;
}

/** What the monitor does by itself: auto-release first, and then auto-kill. */
export class Automation {
  readonly #scanner: Scanner;
  readonly #supervisor: Supervisor;
  readonly #releaser: AutoReleaser;
  readonly #cleaner: UnattendedCleaner;

  constructor(scanner: Scanner, supervisor: Supervisor) {
    this.#scanner = scanner;
    this.#supervisor = supervisor;
    this.#releaser = new AutoReleaser(scanner);
    this.#cleaner = new UnattendedCleaner(scanner, 'auto-kill');
  }

  sortOut(assessment: Assessment, usage: Usage): AutoReleases {
    const toRelease = this.#releaser.candidates(assessment, usage);
    const sorted: AutoReleases = { toRelease, handled: new Set(), failed: new Set() };
    for (const group of toRelease) {
      if (this.#releaser.hasFailed(group)) sorted.failed.add(findingKey(group.lead));
      else if (this.#supervisor.mayActOn(group.members)) sorted.handled.add(findingKey(group.lead));
    }
    return sorted;
  }

  /** Returns whether it applied any remedy. */
  async act(usage: Usage, { toRelease, handled }: AutoReleases): Promise<boolean> {
    const hasReleased = await this.#release(usage, toRelease);
    const hasKilled = await this.#kill(usage, handled);
    return hasReleased || hasKilled;
  }

  /** Auto-kill needs two good scans in a row. */
  noteFailedScan(pace: Settings['pty']): void {
    this.#cleaner.note(null, pace);
  }

  async #release(usage: Usage, groups: FindingGroup[]): Promise<boolean> {
    let hasActed = false;
    for (const group of groups) {
      if (!this.#releaser.isDue(group, usage) || !this.#supervisor.mayActOn(group.members)) continue;
      await this.#releaser.release(group);
      hasActed = true;
    }
    return hasActed;
  }

  async #kill(usage: Usage, handled: Set<string>): Promise<boolean> {
    this.#cleaner.note(usage, this.#scanner.settings().settings.pty);
    const criterion: Criterion = (group) => {
      if (!this.#supervisor.mayActOn(group) || group.some((each) => handled.has(findingKey(each)))) {
        return false;
      }
      return exceedsAutoKill(group, this.#scanner.settings().settings.pty.auto_kill_threshold);
    };
    let hasActed = false;
    for await (const result of this.#cleaner.clean(usage, criterion)) {
      this.#supervisor.onKill(result);
      hasActed = true;
    }
    return hasActed;
  }
}
