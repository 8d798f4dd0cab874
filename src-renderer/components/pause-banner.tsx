import type { ReactNode } from 'react';
import { EVERYTHING } from '../../src-main/contract/monitor/snoozes.ts';
import { describeClock } from '../../src-main/contract/text/moments.ts';
import { request } from '../bridge.ts';
import { useAction, useIsSnoozed } from '../hooks.ts';
import { useStore } from '../store.ts';

/** Above every view, since a forgotten pause looks just like a quiet machine. */
export function PauseBanner(): ReactNode {
  const until = useStore(({ snapshot }) => snapshot.snoozed[EVERYTHING]);
  const isPaused = useIsSnoozed()(EVERYTHING);
  const action = useAction();
  if (!until || !isPaused) return null;
  const resume = (): Promise<unknown> => request('snooze', { key: EVERYTHING, snoozed: false });
  return (
    <section className="banner offer" aria-label="Pause">
      <p className="grow">
        <strong>Paused until {describeClock(until)}.</strong> No notifications, webhook posts, auto-release or
        auto-kill. Scans go on.
      </p>
      {action.error && <p role="alert">{action.error}</p>}
      <button onClick={() => action.run(resume)}>Resume now</button>
    </section>
  );
}
