import type { ReactElement } from 'react';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { Notice } from '../components/notice.tsx';
import { discard, editsOf, hasUnsaved, useDrafts } from './drafts.ts';
import { dismissOutcome, useSaving } from './saving.ts';

/** It stays in view, and with it whatever went wrong that is no one field's fault. */
export function SaveBar({ isBroken, faults }: { isBroken: boolean; faults: number }): ReactElement {
  const drafts = useDrafts();
  const { stage, saveError } = useSaving();
  const hasEdits = editsOf(drafts.pending).length > 0;

  function describeState(): string {
    if (stage === 'saving') return 'Saving…';
    if (faults > 0) return `Not saved: ${plural(faults, 'field')} to correct`;
    if (hasUnsaved(drafts)) return 'Not saved yet';
    return stage === 'saved' ? 'Saved' : '';
  }

  function startAfresh(): void {
    discard();
    dismissOutcome();
  }

  return (
    <div className="save-bar stack">
      <header>
        <h1>Settings</h1>
        <output className={faults > 0 ? 'trouble' : 'muted'}>{describeState()}</output>
        {hasUnsaved(drafts) && (
          <button type="button" disabled={stage === 'saving'} onClick={startAfresh}>
            Discard
          </button>
        )}
        <button className="primary" disabled={!hasEdits || isBroken}>
          Save
        </button>
      </header>
      {saveError && <Notice trouble>Nothing was saved. {saveError}</Notice>}
      {drafts.hasLostUrl && (
        <Notice>
          The webhook URL that you typed was not saved, and a secret is not kept as a draft. Give it again.
        </Notice>
      )}
    </div>
  );
}
