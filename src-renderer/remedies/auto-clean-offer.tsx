import type { ReactNode } from 'react';
import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';
import { processKey } from '../../src-main/contract/processes/process.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { describeDuration } from '../../src-main/contract/text/quantities.ts';
import { useOnce } from '../queries.ts';
import { SettingOffer } from './setting-offer.tsx';

/** `before` is what there was when the person said yes, since no later scan has those that ended. */
export function endedProvedServer({ attempts }: Result, before: Leftover[]): boolean {
  const proved = before.filter(({ kind, action }) => kind === 'tool_server' && action === 'clean');
  const keys = new Set(proved.map(processKey));
  return attempts.some((attempt) => attempt.success && keys.has(processKey(attempt)));
}

/** Turns `leftovers.auto_clean` on, and off again. */
export function AutoCleanOffer(): ReactNode {
  const { value: page } = useOnce('settings');
  if (!page || page.problem || page.settings.leftovers.auto_clean) return null;
  const grace = describeDuration(page.settings.leftovers.grace_secs);
  return (
    <SettingOffer
      edit={{ table: 'leftovers', key: 'auto_clean', from: false, to: true }}
      label="Always end these"
      whenOff="Honk can end leftovers like this one without asking you, when they are safe to end. That never includes a dev server or other command."
      whenOn={`You have turned that on. Honk now ends a leftover once it has been safe to end for ${grace}, without asking, and never a dev server. You can change this in Settings.`}
    />
  );
}
