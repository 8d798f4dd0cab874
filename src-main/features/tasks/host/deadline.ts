import { setMaxListeners } from 'node:events';
import { SECOND_MS } from '../../../contract/units.ts';

/** Ends a wait when its time is up, when its caller has gone, or when it is no longer wanted. */
export class Deadline {
  hasPassed = false;
  readonly #controller = new AbortController();
  readonly #timer?: NodeJS.Timeout;

  /** With no `secs`, it never passes. */
  constructor(secs: number | null | undefined, hangup?: AbortSignal) {
    // Each task that is waited for listens to it.
    setMaxListeners(0, this.signal);
    if (hangup?.aborted) this.cancel();
    hangup?.addEventListener('abort', () => this.cancel(), { once: true });
    if (typeof secs !== 'number') return;
    this.#timer = setTimeout(() => {
      this.hasPassed = true;
      this.cancel();
    }, secs * SECOND_MS);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#controller.abort();
  }
}
