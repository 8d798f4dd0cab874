import type { ReactNode } from 'react';
import { EVERYTHING } from '../../src-main/contract/monitor/snoozes.ts';
import { describeClock } from '../../src-main/contract/text/moments.ts';
import { request } from '../bridge.ts';
import { useIsSnoozed } from '../hooks.ts';
import { useStore } from '../store.ts';
import { useAction } from '../use-action.ts';

/** Above every view, since a forgotten pause looks just like a quiet machine. */
export function PauseBanner(): ReactNode {
  const until = useStore(({ snapshot }) => snapshot.snoozed[EVERYTHING]);
  const isPaused = useIsSnoozed()(EVERYTHING);
  const resume = useAction(() => request('snooze', { key: EVERYTHING, snoozed: false }));
  if (!until || !isPaused) return null;
  return (
    <section className="banner offer" aria-label="Pause">
      <p className="grow">
        <strong>Paused until {describeClock(until)}.</strong> No notifications, webhook posts, auto-release or
        auto-kill. Scans go on.
      </p>
      {resume.error && <p role="alert">{resume.error}</p>}
      <button onClick={() => resume.run()}>Resume now</button>
    </section>
  );
}
