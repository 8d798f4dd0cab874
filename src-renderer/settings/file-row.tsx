import { useState, type ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction } from '../hooks.ts';

export function OpenFileButton(): ReactElement {
  const [told, setTold] = useState<string>();
  const action = useAction();
  return (
    <div className="control">
      <button
        type="button"
        onClick={() => action.run(async () => setTold(await request('openSettingsFile')))}
      >
        Open the file
      </button>
      {(action.error ?? told) && (
        <p className={action.error ? 'hint trouble' : 'hint muted'} role={action.error ? 'alert' : 'status'}>
          {action.error ?? told}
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
