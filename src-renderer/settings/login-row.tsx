import type { ReactElement } from 'react';
import { request } from '../bridge.ts';
import { useAction, useLoaded } from '../hooks.ts';
import { Row } from './row.tsx';

const load = (): Promise<boolean> => request('launchesAtLogin');

export function LoginRow(): ReactElement {
  const action = useAction();
  const { value: isOn = false, error } = useLoaded(load, action.done);
  return (
    <Row
      label="Launch at login"
      hint="Starts in the tray, without this window. Applies at once."
      saved={isOn}
      error={action.error ?? error}
      onChange={(enabled) => action.run(() => request('launchAtLogin', enabled === true))}
    />
  );
}
