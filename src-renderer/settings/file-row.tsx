import type { ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction } from '../use-action.ts';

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
