import { sum } from '../../../contract/collections.ts';
import type { Attempt, Result } from '../../../contract/remedies/result.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { ScanLoop } from '../../../core/monitor/scan-loop.ts';
import type { Scanner } from '../../../core/processes/scanner.ts';
import { readUsage } from '../findings/usage.ts';
import { UnattendedCleaner, type Criterion } from './unattended.ts';

export type WatchEvent =
  | { event: 'scan'; total_ptys: number; process_count: number }
  | { event: 'threshold_exceeded'; total_ptys: number; max_ptys: number }
  | { event: 'cleanup_started' }
  | { event: 'cleanup_completed'; killed_count: number; freed_ptys: number; killed: Attempt[] }
  | { event: 'scan_failed' | 'warning'; message: string }
  | {
      event: 'summary';
      total_scans: number;
      cleanups_triggered: number;
      processes_killed: number;
      uptime_secs: number;
    };

type Limits = { interval: number; maxPtys: number };

/** The loop behind `watch`. It keeps no state but the audit trail, so it can run beside the monitor. */
export class WatchLoop {
  readonly loop: ScanLoop;
  readonly #scanner: Scanner;
  readonly #cleaner: UnattendedCleaner;
  readonly #limits: Limits;
  readonly #emit: (event: WatchEvent) => void;
  readonly #totals = { total_scans: 0, cleanups_triggered: 0, processes_killed: 0 };
  #warnings: string[] = [];
  #stopping = false;

  constructor(scanner: Scanner, limits: Limits, emit: (event: WatchEvent) => void) {
    this.#scanner = scanner;
    this.#cleaner = new UnattendedCleaner(scanner, 'watch');
    this.#limits = limits;
    this.#emit = emit;
    this.loop = new ScanLoop({
      scan: () => this.#scan(),
      intervalSecs: () => limits.interval,
      pulse: scanner.countPtys,
    });
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await this.loop.stop();
    this.#emit({ event: 'summary', ...this.#totals, uptime_secs: Math.round(process.uptime()) });
  }

  async #scan(): Promise<void> {
    const pace = { ...this.#scanner.settings().settings.pty, scan_interval_secs: this.#limits.interval };
    try {
      const usage = await readUsage(this.#scanner, 'quick');
      this.#totals.total_scans++;
      this.#cleaner.note(usage, pace);
      this.#emit({ event: 'scan', total_ptys: usage.total_ptys, process_count: usage.process_count });
      for (const message of usage.warnings) {
        if (!this.#warnings.includes(message)) this.#emit({ event: 'warning', message });
      }
      this.#warnings = usage.warnings;
      if (usage.total_ptys > this.#limits.maxPtys) await this.#relieve(usage);
    } catch (error) {
      this.#cleaner.note(null, pace);
      this.#emit({ event: 'scan_failed', message: errorMessage(error) });
    }
  }

  async #relieve(usage: Usage): Promise<void> {
    this.#emit({ event: 'threshold_exceeded', total_ptys: usage.total_ptys, max_ptys: this.#limits.maxPtys });
    const isStillHigh: Criterion = (_group, { total_ptys: total }) =>
      total > this.#limits.maxPtys && !this.#stopping;
    if (!this.#cleaner.next(usage, isStillHigh)) return;

    this.#totals.cleanups_triggered++;
    this.#emit({ event: 'cleanup_started' });
    const results: Result[] = [];
    for await (const result of this.#cleaner.clean(usage, isStillHigh)) results.push(result);
    const killed = results.flatMap(({ attempts }) => attempts);
    const count = killed.filter(({ success }) => success).length;
    this.#totals.processes_killed += count;
    const freed = sum(results, (each) => each.freed_ptys);
    this.#emit({ event: 'cleanup_completed', killed_count: count, freed_ptys: freed, killed });
  }
}
