import type { LeftoverService } from '../../../contract/tasks/leftovers.ts';
import { ifPossible } from '../../../system/log.ts';

/** A look holds up every terminal for a moment, so they are this far apart. */
const BETWEEN_LOOKS_MS = 30_000;

/** Sees what runs under the tasks' agents, also with no monitor running. Codex marks none of its tool servers. */
export class Lookout {
  readonly #service: LeftoverService;
  #lookedAt = -Infinity;
  #isPlanned = false;

  constructor(service: LeftoverService) {
    this.#service = service;
  }

  /** Never fails, since a stop must go on without it. */
  async look(): Promise<void> {
    await ifPossible('note what runs under the agents', () => this.#service.witness());
  }

  /** For an agent that crashes or quits later, with no stop to look before. */
  lookSoon(): void {
    if (this.#isPlanned) return;
    this.#isPlanned = true;
    const waitMs = Math.max(0, this.#lookedAt + BETWEEN_LOOKS_MS - performance.now());
    setTimeout(() => {
      this.#isPlanned = false;
      this.#lookedAt = performance.now();
      void this.look();
    }, waitMs).unref();
  }
}
