import type { ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useLatest } from '../queries.ts';
import { useAction } from '../use-action.ts';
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
