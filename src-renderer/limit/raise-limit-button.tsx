import { useState, type ReactElement } from 'react';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { LimitDialog } from './limit-dialog.tsx';

interface Props {
  isOffered: boolean;
  label?: string;
}

/** Hide it with `isOffered` and leave it mounted: a raise ends the warning, and its result must stay in view. */
export function RaiseLimitButton({ isOffered, label = 'Raise the limit…' }: Props): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      {isOffered && <button onClick={() => setIsOpen(true)}>{label}</button>}
      {isOpen && <LimitDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}

/** A limit that is as high as it goes can still be kept after a reboot. Honk can do nothing about a mount's. */
export function LimitButton({ usage }: { usage: Usage }): ReactElement {
  const label = usage.higher_limit === null ? 'Limit after a reboot…' : undefined;
  return <RaiseLimitButton isOffered={usage.pool_limit === 'system'} label={label} />;
}
