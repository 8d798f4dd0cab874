import { SECOND_MS } from '../../../contract/units.ts';
import type { Screen } from './screen.ts';

/** Long enough for a frame to be drawn whole, and too short to notice in a status. */
const LOOK_AFTER_MS = 100;
/** A huge screen is read less often, so that reading it stays a few percent of the host's time. */
const CELLS_PER_MS = 500;

export type Activity = 'running' | 'idle';

/** Looks at a screen shortly after output. It reports `running` each time that it has changed, and `idle` once it stops changing. */
export class ActivityWatch {
  readonly #screen: Screen;
  readonly #report: (activity: Activity) => void;
  readonly #quiet: NodeJS.Timeout;
  #nextLook?: NodeJS.Timeout;

  constructor(screen: Screen, idleAfterSecs: number, report: (activity: Activity) => void) {
    this.#screen = screen;
    this.#report = report;
    this.#quiet = setTimeout(() => {
      if (!this.look()) report('idle');
    }, idleAfterSecs * SECOND_MS);
  }

  noteOutput(): void {
    if (this.#nextLook) return;
    const { rows, cols } = this.#screen.size;
    this.#nextLook = setTimeout(() => this.look(), Math.max(LOOK_AFTER_MS, (rows * cols) / CELLS_PER_MS));
  }

  /** A key may change nothing on the screen, and the stillness after it still has to be reported. */
  noteTyping(): void {
    this.#quiet.refresh();
  }

  /** Takes the pending look at once. Returns whether the screen had changed. */
  look(): boolean {
    if (!this.#nextLook) return false;
    clearTimeout(this.#nextLook);
    this.#nextLook = undefined;
    if (!this.#screen.hasChanged()) return false;
    this.#quiet.refresh();
    this.#report('running');
    return true;
  }

  stop(): void {
    clearTimeout(this.#quiet);
    clearTimeout(this.#nextLook);
  }
}
