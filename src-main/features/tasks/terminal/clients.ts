import type { Parting, Size } from '../../../contract/tasks/terminal.ts';
import { ifPossible } from '../../../system/log.ts';

/** A client's end of a session. */
export interface Attachment {
  /** Who it is, in words that can follow "by". */
  readonly client: string;
  /** The worktree of the task that it runs in, if it does. */
  readonly inside?: string | null;
  /** Whether a person can see it, where the client can tell. */
  readonly isLooking?: boolean;
  /** Never blocks. A client that cannot keep up drops text, and asks for a repaint later. */
  send(text: string): void;
  end(parting: Parting): void;
  /** Whether it seems to have died or stopped reading, so that another may take its place. */
  isStale(): boolean;
}

/** One that only looks, at the size that the typist chooses. */
export interface Watcher extends Attachment {
  resized(size: Size): void;
}

/** Who sees a session: the one client that can type, and any number of watchers. What they throw is logged. */
export class Clients {
  readonly #watchers = new Set<Watcher>();
  readonly #onTypist: () => void;
  #typist: Attachment | null = null;

  constructor(onTypist: () => void) {
    this.#onTypist = onTypist;
  }

  /** Null also when it seems to have gone. */
  get typist(): Attachment | null {
    return this.#typist?.isStale() === false ? this.#typist : null;
  }

  get all(): Attachment[] {
    return this.#typist ? [this.#typist, ...this.#watchers] : [...this.#watchers];
  }

  /** In place of any earlier one. */
  seat(typist: Attachment): void {
    const earlier = this.#typist;
    this.#typist = typist;
    if (earlier) end(earlier, { reason: 'taken_over' });
    this.#onTypist();
  }

  addWatcher(watcher: Watcher): void {
    this.#watchers.add(watcher);
  }

  remove(client: Attachment): void {
    this.#watchers.delete(client as Watcher);
    if (this.#typist !== client) return;
    this.#typist = null;
    this.#onTypist();
  }

  dismissAll(parting: Parting): void {
    for (const client of this.all) {
      end(client, parting);
      this.remove(client);
    }
  }

  send(text: string): void {
    for (const client of this.all) ifPossible('pass output to a client', () => client.send(text));
  }

  tellSize(size: Size): void {
    for (const watcher of this.#watchers) ifPossible('tell a watcher the size', () => watcher.resized(size));
  }
}

function end(client: Attachment, parting: Parting): void {
  ifPossible('tell a client that it is detached', () => client.end(parting));
}
