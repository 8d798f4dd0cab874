import { useState, type ReactElement } from 'react';
import { LimitDialog } from './limit-dialog.tsx';

/** Hide it with `isOffered` and leave it mounted: a raise ends the warning, and its result must stay in view. */
export function RaiseLimitButton({ isOffered = true }: { isOffered?: boolean }): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      {isOffered && <button onClick={() => setIsOpen(true)}>Raise the limit…</button>}
      {isOpen && <LimitDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}
