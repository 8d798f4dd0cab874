import { isLive } from '../../../contract/tasks/tasks.ts';
import type { Session } from './session.ts';

type EventName = 'change' | 'activity' | 'attention' | 'turn' | 'output' | 'exit';

/** Resolves once its state is as wanted, or the session has ended, or the signal has aborted. The caller sees which. */
export function untilSession(session: Session, holds: () => boolean, signal: AbortSignal): Promise<void> {
  return until(session, ['change', 'activity', 'attention', 'turn', 'exit'], holds, signal);
}

/** The same for its screen, which is read at all output, since a frame that it has shown lately is no `change`. */
export function untilScreen(session: Session, holds: () => boolean, limitMs: number): Promise<void> {
  return until(session, ['output', 'exit'], holds, AbortSignal.timeout(limitMs));
}

function until(
  session: Session,
  events: EventName[],
  holds: () => boolean,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (isLive(session.status) && !signal.aborted && !holds()) return;
      for (const name of events) session.off(name, check);
      signal.removeEventListener('abort', check);
      resolve();
    };
    for (const name of events) session.on(name, check);
    signal.addEventListener('abort', check);
    check();
  });
}
