import type { ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction } from '../use-action.ts';

export function NotificationRow(): ReactElement {
  const test = useAction(() => request('testNotification'));
  return (
    <li>
      <div className="grow">
        Test notification
        <div className="hint" aria-live="polite">
          {test.error && <p className="trouble">{test.error}</p>}
          <p className="muted">
            {test.isDone
              ? 'The desktop took it. If you saw nothing, check Do Not Disturb and the system’s notification settings.'
              : 'Shows whether an alert would reach you.'}
          </p>
        </div>
      </div>
      <div className="control">
        <button type="button" onClick={() => test.run()}>
          Show one now
        </button>
      </div>
    </li>
  );
}
