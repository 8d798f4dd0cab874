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
      label="Always free them"
      whenOff={`Next time ${name} leaks terminals, Honk can free them without asking you.`}
      whenOn={`From now on, Honk frees the terminals that ${name} leaks without asking you. You can change this in Settings.`}
    />
  );
}
