const TICK_MS = 1000;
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
  #timer?: NodeJS.Timeout;
  #running: Promise<void> | null = null;
  #stopped = false;
  #pulse: unknown;
  #last = { startedAt: -Infinity, restUntil: -Infinity };

  constructor(options: LoopOptions) {
    this.#options = options;
  }

  start(): Promise<void> {
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    return this.scanNow();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#timer);
    await this.#running;
  }

  /** Resolves after a scan that began no earlier than this call. Callers that wait together share one. */
  async scanNow(): Promise<void> {
    if (this.#running) await this.#running;
    if (!this.#stopped) await (this.#running ??= this.#scan().finally(() => (this.#running = null)));
  }

  #tick(): void {
    if (this.#running) return;
    // By the wall clock, which sleep does not stop; a jump either way costs one early scan.
    const elapsed = Math.abs(Date.now() - this.#last.startedAt);
    const isDue = elapsed >= this.#options.intervalSecs() * 1000 - TICK_MS / 2;
    if (isDue || (performance.now() >= this.#last.restUntil && this.#readPulse() !== this.#pulse))
      void this.scanNow();
  }

  async #scan(): Promise<void> {
    const [startedAt, began] = [Date.now(), performance.now()];
    this.#pulse = this.#readPulse();
    await this.#options.scan();
    const ended = performance.now();
    this.#last = { startedAt, restUntil: ended + Math.min((ended - began) * REST_FACTOR, 10 * TICK_MS) };
  }

  #readPulse(): unknown {
    try {
      return this.#options.pulse();
    } catch {
      return 'unreadable'; // The scan that follows reports the cause.
    }
  }
}
