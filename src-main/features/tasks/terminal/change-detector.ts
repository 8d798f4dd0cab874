import type { Terminal } from '@xterm/headless';
import { visibleRows } from './emulator.ts';

/** A blinking screen has two frames, and a third when it is caught half drawn. The plainest spinner has four. */
const REMEMBERED_FRAMES = 3;

/** Tells a screen that changes from one that only blinks, or is drawn again as it was. */
export class ChangeDetector {
  readonly #terminal: Terminal;
  #frames: string[] = [];
  #hasScrolled = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    // Lines that are all alike scroll without changing the frame.
    terminal.onScroll(() => {
      this.#hasScrolled = true;
    });
  }

  /** Whether it has scrolled since the last check, or shows text that it has not shown lately. */
  check(): boolean {
    const frame = visibleRows(this.#terminal).join('\n');
    const others = this.#frames.filter((each) => each !== frame);
    const isNew = this.#hasScrolled || others.length === this.#frames.length;
    this.#frames = [frame, ...others].slice(0, REMEMBERED_FRAMES);
    this.#hasScrolled = false;
    return isNew;
  }
}
