import { useState, type ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction, useLatest } from '../queries.ts';
import { SelfTestDialog } from '../self-test/self-test-dialog.tsx';
import { Row } from './row.tsx';

export function LoginRow(): ReactElement {
  const change = useAction((enabled: boolean) => request('launchAtLogin', enabled));
  const { value: isOn = false, error } = useLatest('launchesAtLogin', undefined, { revision: change.isDone });
  return (
    <Row
      label="Launch at login"
      hint="Starts in the tray, without this window. Applies at once."
      saved={isOn}
      error={change.error ?? error}
      onChange={(enabled) => change.run(enabled === true)}
    />
  );
}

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

export function SelfTestRow(): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <li>
      <div className="grow">
        Self-test
        <p className="hint muted">
          Tries Honk out on a small leak of its own making, and gives you a report to paste into a bug.
        </p>
      </div>
      <div className="control">
        <button type="button" onClick={() => setIsOpen(true)}>
          Run self-test
        </button>
      </div>
      {isOpen && <SelfTestDialog onClose={() => setIsOpen(false)} />}
    </li>
  );
}

export function OpenFileButton(): ReactElement {
  const { run, value: told, error } = useAction(() => request('openSettingsFile'));
  return (
    <div className="control">
      <button type="button" onClick={() => run()}>
        Open the file
      </button>
      {(error ?? told) && (
        <p className={error ? 'hint trouble' : 'hint muted'} role={error ? 'alert' : 'status'}>
          {error ?? told}
        </p>
      )}
    </div>
  );
}

export function FileRow({ file }: { file: string }): ReactElement {
  return (
    <li>
      <div className="grow">
        Settings file
        <p className="hint muted">
          <code>{file}</code> takes these, and program patterns too. Edits there apply at once.
        </p>
      </div>
      <OpenFileButton />
    </li>
  );
}
