import type { ReactNode } from 'react';
import { NOTIFICATIONS_FAIL } from '../../src-main/contract/monitor/wording.ts';
import { request } from '../bridge.ts';
import { useStore } from '../store.ts';
import { useAction } from '../use-action.ts';

/** Above every view, since an alert that never arrives looks just like a quiet machine. */
export function NotificationsBanner(): ReactNode {
  const trouble = useStore(({ snapshot }) => snapshot.notification_trouble);
  return trouble && <Banner advice={trouble.advice} missed={trouble.missed} />;
}

function Banner({ advice, missed }: { advice: string; missed: string[] }): ReactNode {
  const test = useAction(() => request('testNotification'));
  return (
    <section className="banner offer" aria-label="Notifications">
      <div className="grow">
        <p role="status">
          <strong>{NOTIFICATIONS_FAIL}.</strong> {advice}
        </p>
        {missed.length > 0 && (
          <p>
            Not shown: {missed.at(-1)}
            {missed.length > 1 && `, and ${missed.length - 1} more`}.
          </p>
        )}
        {test.error && <p role="alert">{test.error}</p>}
      </div>
      <button onClick={() => test.run()}>Test again</button>
    </section>
  );
}
