import { DetachFilter } from '../../../../features/tasks/client/detach-keys.ts';
import type { Stream } from '../../../../features/tasks/client/stream.ts';

/** How long a lone ESC waits for the rest of a sequence. */
const ESCAPE_WAIT_MS = 100;
/** After piped input, the output counts as settled when none has come for this long. */
const SETTLED_MS = 500;
/** An agent at work never stops drawing. */
const LONGEST_SETTLING_MS = 5000;
const CTRL_C = 0x03;
const { stdin, stdout } = process;

/** What this terminal's input does to an attachment, and when its user leaves. */
export class AttachInput {
  /** Resolves when the user detaches: by the keys, a signal, or the end of input or output. */
  readonly left: Promise<null>;
  readonly #keys: number[];
  #leave = (): void => {};
  #settling?: NodeJS.Timeout;

  constructor(keys: number[]) {
    this.#keys = keys;
    this.left = new Promise((resolve) => {
      this.#leave = () => {
        stdin.pause();
        resolve(null);
      };
    });
  }

  noteOutput(): void {
    this.#settling?.refresh();
  }

  forwardTo(stream: Stream): void {
    const filter = new DetachFilter(this.#keys);
    const send = (bytes: Buffer): void => {
      if (bytes.length > 0) stream.write(bytes);
    };
    let escapeTimer: NodeJS.Timeout | undefined;
    stdin.on('data', (bytes: Buffer) => {
      clearTimeout(escapeTimer);
      const { forward, detach } = filter.push(bytes);
      send(forward);
      if (detach) this.#detach();
      else if (filter.isUndecided) escapeTimer = setTimeout(() => send(filter.flush()), ESCAPE_WAIT_MS);
    });
    stdin.once('end', () => {
      if (this.#settling) return;
      send(filter.flush());
      this.#leaveOnceSettled();
    });
    this.#leaveOnSignals();
  }

  /** A watcher's Ctrl-C could mean nothing else, and it needs no input, so the end of that ends nothing. */
  onlyListen(): void {
    const filters = [this.#keys, [CTRL_C]].map((keys) => new DetachFilter(keys));
    stdin.on('data', (bytes: Buffer) => {
      if (filters.some((filter) => filter.push(bytes).detach)) this.#detach();
    });
    this.#leaveOnSignals();
  }

  /** A pipe's keys all come at once, before any of the output that they cause. */
  #detach(): void {
    if (stdin.isTTY) this.#leave();
    else this.#leaveOnceSettled();
  }

  #leaveOnceSettled(): void {
    stdin.pause();
    this.#settling = setTimeout(this.#leave, SETTLED_MS).unref();
    setTimeout(this.#leave, LONGEST_SETTLING_MS).unref();
  }

  #leaveOnSignals(): void {
    // An error on either means that the terminal or the pipe has closed.
    for (const each of [stdin, stdout]) each.on('error', this.#leave);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) process.on(signal, this.#leave);
  }
}
