import type { ReactElement } from 'react';
import type { Conflict } from '../../src-main/contract/settings/editing.ts';
import { Dialog } from '../components/dialog.tsx';
import { SECTIONS } from './fields.ts';

interface Props {
  conflicts: Conflict[];
  onResolve(winner: 'mine' | 'file'): void;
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
              <strong>{labelOf(conflict)}</strong> is now {String(conflict.inFile)} in the file, and you chose{' '}
              {String(conflict.to)}.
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

function labelOf({ table, key }: Conflict): string {
  const fields = Object.values(SECTIONS).flat();
  return fields.find((field) => field.table === table && field.key === key)?.label ?? key;
}
