import type { Result } from '../../../contract/remedies/result.ts';
import type { Settings } from '../../../contract/settings/settings.ts';
import { findingKey, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import type { FindingReport, Usage } from '../../../contract/terminals/usage.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { mayActUnattended } from '../../../core/remedies/refusals.ts';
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

  /** What will be done about a finding without anyone asking, as a sentence for its row. */
  describe({ key, lead, members }: FindingGroup, { toRelease, failed }: AutoReleases): string | undefined {
    const threshold = this.#scanner.settings().settings.pty.auto_kill_threshold;
    const isEndable = members.every(
      (each) => each.action === 'clean' && mayActUnattended(each, process.geteuid?.()),
    );
    const isToFree = toRelease.some((group) => group.key === key);
    const isToEnd = isEndable && exceedsAutoKill(members, threshold);
    if (!isToFree && !isToEnd) return undefined;

    if (!this.#supervisor.mayActOn(members)) {
      return `Honk will ${isToFree ? 'free these terminals' : 'end this'} by itself once the pause or snooze is over.`;
    }
    if (!isToFree) return 'Honk is about to end this by itself.';
    if (!failed.has(findingKey(lead))) return 'Honk frees these terminals by itself.';
    return `Honk tried to free these terminals by itself, and could not. It will ${isToEnd ? 'end this instead' : 'try again'}.`;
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
