import { SECOND_MS } from '../../contract/units.ts';
import { onEachBeat } from '../../system/beat.ts';

/** The pulse is cheap enough to take this often, so a burst is noticed within a second. */
const TICK_MS = SECOND_MS;
/** One very slow scan must not leave the pulse ignored for long. */
const LONGEST_REST_MS = 10_000;
/** A rescan waits this many times as long as the last one took, so churn cannot keep a core busy. */
const REST_FACTOR = 1.5;

export interface LoopOptions {
  scan(): Promise<void>;
  intervalSecs(): number;
  /** A cheap reading, taken each second; a scan follows when it changes. */
  pulse(): unknown;
}

/** Scans on a timer and when the pulse moves. Scans never overlap, and missed ones are not made up. */
export class ScanLoop {
  readonly #options: LoopOptions;
  #stopTicking?: () => void;
  #running: Promise<void> | null = null;
  #stopped = false;
  #pulse: unknown;
  #last = { startedAt: -Infinity, restUntil: -Infinity };

  constructor(options: LoopOptions) {
    this.#options = options;
  }

  start(): Promise<void> {
    this.#stopTicking = onEachBeat(TICK_MS, () => this.#tick());
    return this.scanNow();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#stopTicking?.();
    await this.#running;
  }

  /** Resolves after a scan that began no earlier than this call. Callers that wait together share one. */
  async scanNow(): Promise<void> {
    if (this.#running) await this.#running;
    if (this.#stopped) return;
    this.#running ??= this.#scan().finally(() => {
      this.#running = null;
    });
    await this.#running;
  }

  #tick(): void {
    if (this.#running) return;
    // By the wall clock, which sleep does not stop; a jump either way costs one early scan.
    const elapsed = Math.abs(Date.now() - this.#last.startedAt);
    const isDue = elapsed >= this.#options.intervalSecs() * SECOND_MS - TICK_MS / 2;
    const hasRested = performance.now() >= this.#last.restUntil;
    if (isDue || (hasRested && this.#readPulse() !== this.#pulse)) void this.scanNow();
  }

  async #scan(): Promise<void> {
    const startedAt = Date.now();
    const began = performance.now();
    this.#pulse = this.#readPulse();
    await this.#options.scan();
    const ended = performance.now();
    const restMs = Math.min((ended - began) * REST_FACTOR, LONGEST_REST_MS);
    this.#last = { startedAt, restUntil: ended + restMs };
  }

  #readPulse(): unknown {
    try {
      return this.#options.pulse();
    } catch {
      return 'unreadable'; // The scan that follows reports the cause.
    }
  }
}
