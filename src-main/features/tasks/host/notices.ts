import { SECOND_MS } from '../../../contract/units.ts';
import type { Changes } from './changes.ts';
import type { Run } from './run.ts';

/** Announces each change in a run, with a notice when a person may want to hear of it. */
export function announceChanges(run: Run, changes: Changes): void {
  const { session } = run;
  let dwell: NodeJS.Timeout | undefined;
  const tell = (isSeen: boolean, attention = session.attention): void =>
    changes.announce({
      task: run.name,
      status: session.status,
      attention,
      exit_code: run.exitCode,
      project_root: run.task.home,
      is_seen: isSeen,
    });
  const isWatched = (): boolean => session.watcher !== null && session.watcher.isLooking !== false;
  const tellOfSilence = (): void => {
    // An agent that has asked for a person has had its notice already.
    if (!isWatched() && session.attention === null) tell(false);
  };

  session.on('activity', () => {
    clearTimeout(dwell);
    if (session.status === 'idle') dwell = setTimeout(tellOfSilence, run.config.dwell_secs * SECOND_MS);
    changes.announce();
  });
  session.on('attention', (isNews) => {
    // An attached terminal may be in a tab that nobody sees, so only a client that can tell counts.
    if (isNews) tell(session.watcher?.isLooking === true);
    else changes.announce();
  });
  session.on('exit', ({ status }) => {
    clearTimeout(dwell);
    if (status === 'stopped' || run.olderAgent) changes.announce();
    else tell(isWatched(), null);
  });
}
