import { isLive } from '../../../contract/tasks/tasks.ts';
import type { Session } from './session.ts';

const EVENTS = ['change', 'activity', 'attention', 'turn', 'exit'] as const;

/** Resolves once `holds` does, or the session has ended, or the signal has aborted. The caller sees which. */
export function untilSession(session: Session, holds: () => boolean, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (isLive(session.status) && !signal.aborted && !holds()) return;
      for (const name of EVENTS) session.off(name, check);
      signal.removeEventListener('abort', check);
      resolve();
    };
    for (const name of EVENTS) session.on(name, check);
    signal.addEventListener('abort', check);
    check();
  });
}
