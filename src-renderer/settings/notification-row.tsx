import type { ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction } from '../hooks.ts';

export function NotificationRow(): ReactElement {
  const action = useAction();
  return (
    <li>
      <div className="grow">
        Test notification
        <div className="hint" aria-live="polite">
          {action.error && <p className="trouble">{action.error}</p>}
          <p className="muted">
            {action.done
              ? 'The desktop took it. If you saw nothing, check Do Not Disturb and the system’s notification settings.'
              : 'Shows whether an alert would reach you.'}
          </p>
        </div>
      </div>
      <div className="control">
        <button type="button" onClick={() => action.run(() => request('testNotification'))}>
          Show one now
        </button>
      </div>
    </li>
  );
}
