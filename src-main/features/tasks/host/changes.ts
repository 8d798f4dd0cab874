import { EventEmitter, once } from 'node:events';
import type { SessionNotice } from '../../../contract/tasks/tasks.ts';
import type { ChangeReport } from '../protocol.ts';

/** The app asks again as soon as it is answered, so only the latest few can be unread. */
const MAX_NOTICES = 50;

/** Lets the app wait for a change in any task, instead of polling. */
export class Changes {
  readonly #events = new EventEmitter().setMaxListeners(0);
  #revision = 0;
  #notices: SessionNotice[] = [];

  announce(notice?: Omit<SessionNotice, 'revision'>): void {
    this.#revision++;
    if (notice) {
      this.#notices.push({ ...notice, revision: this.#revision });
      this.#notices = this.#notices.slice(-MAX_NOTICES);
    }
    this.#events.emit('change');
  }

  /** Without a revision it returns at once, and with no old notices. */
  async after(revision: number | null, signal: AbortSignal): Promise<ChangeReport> {
    if (revision === this.#revision) await once(this.#events, 'change', { signal });
    return {
      revision: this.#revision,
      notices: this.#notices.filter((notice) => notice.revision > (revision ?? Infinity)),
    };
  }
}
