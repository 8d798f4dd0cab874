import { useState } from 'react';
import { create } from 'zustand';
import type { Conflict, Edit, Value } from '../../src-main/contract/settings/editing.ts';
import { request } from '../bridge.ts';
import { fromDraft, type Draft, type Field } from './fields.ts';

interface Pending {
  /** What the field showed when the person first changed it. */
  from: Value;
  draft: Draft;
}

interface Drafts {
  pending: Map<Field, Pending>;
  conflicts: Conflict[];
  change(field: Field, shown: Value, draft: Draft): void;
  save(): Promise<void>;
  /** Settles the conflicts one way, and saves. */
  resolve(winner: 'mine' | 'file'): Promise<void>;
  postpone(): void;
}

/** Outside the view, so that a look at another one loses no edit. */
const usePending = create(() => ({ pending: new Map<Field, Pending>() }));
const setPending = (pending: Map<Field, Pending>): void => usePending.setState({ pending });

/** Only what was edited is kept here and saved, so edits to the file show through and survive. */
export function useDrafts(): Drafts {
  const { pending } = usePending();
  const [conflicts, setConflicts] = useState<Conflict[]>([]);

  const edits = [...pending].map(([{ table, key }, { from, draft }]): Edit => ({
    table,
    key,
    from,
    to: fromDraft(draft, from),
  }));

  async function submit(chosen: Edit[]): Promise<void> {
    setConflicts([]);
    const found = await request('saveSettings', chosen);
    setConflicts(found);
    if (found.length === 0) setPending(new Map());
  }

  function settle(edit: Edit, winner: 'mine' | 'file'): Edit[] {
    const conflict = conflicts.find(({ table, key }) => table === edit.table && key === edit.key);
    if (!conflict) return [edit];
    return winner === 'mine' ? [{ ...edit, from: conflict.inFile }] : [];
  }

  return {
    pending,
    conflicts,
    change(field, shown, draft) {
      const from = pending.get(field)?.from ?? shown;
      setPending(new Map(pending).set(field, { from, draft }));
    },
    save: () => submit(edits),
    resolve: (winner) => submit(edits.flatMap((edit) => settle(edit, winner))),
    postpone: () => setConflicts([]),
  };
}
