import type { ReactNode } from 'react';
import { useOnce } from '../queries.ts';
import { SettingOffer } from './setting-offer.tsx';

/** Puts one program into `pty.auto_release`, and takes it out again. */
export function AutoReleaseOffer({ name }: { name: string }): ReactNode {
  const { value: page } = useOnce('settings');
  if (!page || page.problem || page.settings.pty.auto_release.includes(name)) return null;
  return (
    <SettingOffer
      edit={{ table: 'pty', key: 'auto_release', from: [], to: [name] }}
      label={`Do this by itself for ${name}`}
      whenOff="Honk can do this whenever it leaks again."
      whenOn={`Honk now does this whenever ${name} leaks, without asking. Settings lists such programs.`}
    />
  );
}
