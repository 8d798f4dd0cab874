import { EventEmitter, once } from 'node:events';
import type { SessionNotice } from '../../../contract/tasks/tasks.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { ChangeReport } from '../protocol.ts';
import type { Run } from './run.ts';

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

/** Announces each change in a run, with a notice when a person may want to hear of it. */
export function announceChanges(run: Run, changes: Changes): void {
  const { session } = run;
  let dwell: NodeJS.Timeout | undefined;
  const tell = (isSeen: boolean, attention = session.attention): void =>
    changes.announce({
      task: run.name,
      title: run.task.title,
      status: session.status,
      attention,
      exit_code: run.exitCode,
      project_root: run.task.home,
      is_seen: isSeen,
    });
  const isInView = (): boolean => session.clients.some((client) => client.isLooking && !client.isStale());
  const isWatched = (): boolean =>
    isInView() || (session.typist !== null && session.typist.isLooking !== false);
  const tellOfSilence = (): void => {
    // An agent that has asked for a person has had its notice already.
    if (!isWatched() && session.attention === null) tell(false);
  };

  session.on('activity', () => {
    clearTimeout(dwell);
    if (session.status === 'idle') dwell = setTimeout(tellOfSilence, run.config.dwell_secs * SECOND_MS);
    changes.announce();
  });
  session.on('typist', () => changes.announce());
  session.on('attention', () => {
    // An attached terminal may be in a tab that nobody sees, so only a client that can tell counts.
    if (session.attention) tell(isInView());
    else changes.announce();
  });
  session.on('exit', ({ status }) => {
    clearTimeout(dwell);
    if (status === 'stopped' || run.retryWith) changes.announce();
    else tell(isWatched(), null);
  });
}
