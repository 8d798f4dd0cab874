import type { Terminal } from '@xterm/headless';

/** A blink has two looks, and a third when it is caught half drawn. The plainest spinner has four. */
const REMEMBERED_LOOKS = 3;

/** Tells a screen that moves on from one that only blinks, or is drawn again as it was. */
export class ChangeDetector {
  readonly #terminal: Terminal;
  #looks: string[] = [];
  #hasScrolled = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    // Lines that are all alike scroll without changing the look.
    terminal.onScroll(() => {
      this.#hasScrolled = true;
    });
  }

  /** Whether it has scrolled since the last check, or shows text that it has not shown lately. */
  check(): boolean {
    const look = this.#look();
    const others = this.#looks.filter((each) => each !== look);
    const isNew = this.#hasScrolled || others.length === this.#looks.length;
    this.#looks = [look, ...others].slice(0, REMEMBERED_LOOKS);
    this.#hasScrolled = false;
    return isNew;
  }

  #look(): string {
    const { active } = this.#terminal.buffer;
    const rows = Array.from({ length: this.#terminal.rows }, (_, row) => active.getLine(active.baseY + row));
    return rows.map((row) => row?.translateToString(true).trimEnd()).join('\n');
  }
}
