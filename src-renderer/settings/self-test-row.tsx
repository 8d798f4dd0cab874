import { useState, type ReactElement } from 'react';
import { SelfTestDialog } from '../self-test/self-test-dialog.tsx';

export function SelfTestRow(): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <li>
      <div className="grow">
        Self-test
        <p className="hint muted">
          Tries Honk out on a small leaker of its own, and gives you a report to paste into a bug.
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
