import type { ReactElement, ReactNode } from 'react';
import { EVERYTHING } from '../../src-main/contract/monitor/findings.ts';
import { PAUSE_HOLDS, pauseButtonLabel, pausedUntil } from '../../src-main/contract/monitor/pause.ts';
import { NOTIFICATIONS_FAIL } from '../../src-main/contract/monitor/snapshot.ts';
import { request } from '../bridge.ts';
import { useAction, useOnce } from '../queries.ts';
import { useIsSnoozed, useStore } from '../store.ts';

// These stand above every view, since each trouble would otherwise look just like a quiet machine.

/** Sessions and their hooks would start from a path that is about to go. */
export function MoveBanner(): ReactNode {
  const { value: temporary } = useOnce('temporaryCopy');
  if (!temporary) return null;
  return (
    <Banner
      label="Move to Applications"
      button="Move to Applications"
      work={() => request('moveToApplications')}
    >
      <p>
        <strong>{temporary}.</strong> Move it before you install the command or launch it at login. That
        restarts Honk, and replaces any copy in Applications.
      </p>
    </Banner>
  );
}

export function NotificationsBanner(): ReactNode {
  const trouble = useStore(({ snapshot }) => snapshot.notification_trouble);
  if (!trouble) return null;
  const { advice, missed } = trouble;
  const others = missed.length > 1 ? `, and ${missed.length - 1} more` : '';
  return (
    <Banner label="Notifications" button="Test again" work={() => request('testNotification')}>
      <p role="status">
        <strong>{NOTIFICATIONS_FAIL}.</strong> {advice}
      </p>
      {missed.length > 0 && <p>{`Not shown: ${missed.at(-1)}${others}.`}</p>}
    </Banner>
  );
}

export function PauseBanner(): ReactNode {
  const until = useStore(({ snapshot }) => snapshot.snoozed[EVERYTHING]);
  const isPaused = useIsSnoozed()(EVERYTHING);
  if (!until || !isPaused) return null;
  const resume = (): Promise<unknown> => request('snooze', { key: EVERYTHING, snoozed: false });
  return (
    <Banner label="Pause" button={pauseButtonLabel(true)} work={resume}>
      <p>
        <strong>{pausedUntil(until)}.</strong> {PAUSE_HOLDS}.
      </p>
    </Banner>
  );
}

interface Props {
  label: string;
  button: string;
  work(): Promise<unknown>;
  children: ReactNode;
}

function Banner({ label, button, work, children }: Props): ReactElement {
  const action = useAction(() => work());
  return (
    <section className="banner offer" aria-label={label}>
      <div className="grow">
        {children}
        {action.error && <p role="alert">{action.error}</p>}
      </div>
      <button onClick={() => action.run()}>{button}</button>
    </section>
  );
}
