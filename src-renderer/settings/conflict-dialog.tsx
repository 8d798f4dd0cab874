import type { ReactElement } from 'react';
import { maskUrl, type Conflict, type Value } from '../../src-main/contract/settings/editing.ts';
import { Dialog } from '../components/dialog.tsx';
import { FIELDS, idOf } from './fields.ts';
import type { Winner } from './saving.ts';

interface Props {
  conflicts: Conflict[];
  onResolve(winner: Winner): void;
  onClose(): void;
}

export function ConflictDialog({ conflicts, onResolve, onClose }: Props): ReactElement {
  return (
    <Dialog title="The file was changed while you were editing" onClose={onClose}>
      <p>Nothing is saved yet. Your other changes are saved with either choice.</p>
      <ul className="rows">
        {conflicts.map((conflict) => (
          <li key={labelOf(conflict)}>
            <p>
              <strong>{labelOf(conflict)}</strong> is now {describe(conflict.inFile)} in the file, and you
              chose {describe(typeof conflict.to === 'string' ? maskUrl(conflict.to) : conflict.to)}.
            </p>
          </li>
        ))}
      </ul>
      <footer>
        <button autoFocus onClick={onClose}>
          Cancel
        </button>
        <button onClick={() => onResolve('file')}>Keep the file’s</button>
        <button onClick={() => onResolve('mine')}>Use mine</button>
      </footer>
    </Dialog>
  );
}

function labelOf(conflict: Conflict): string {
  return FIELDS.find((field) => idOf(field) === idOf(conflict))?.label ?? conflict.key;
}

function describe(value: Value): string {
  return value === '' ? 'empty' : String(value);
}
