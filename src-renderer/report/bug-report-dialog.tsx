import { useCallback, type ReactElement } from 'react';
import type { ProcessRef } from '../../src-main/contract/processes/process-ref.ts';
import { request } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { useAction, useLoaded } from '../hooks.ts';
import './report.css';

interface Props {
  subject: ProcessRef;
  onClose(): void;
}

export function BugReportDialog({ subject: { pid, start_id }, onClose }: Props): ReactElement {
  const { value: report, error } = useLoaded(
    useCallback(() => request('bugReport', { pid, start_id }), [pid, start_id]),
  );
  const copy = useAction();
  const problem = error ?? copy.error;
  return (
    <Dialog title={report ? `Bug report for the makers of ${report.name}` : 'Bug report'} onClose={onClose}>
      {problem && <Notice trouble>{problem}</Notice>}
      {!report && !error && <p className="muted">Gathering the facts…</p>}
      {report && (
        <>
          <p className="muted">
            Your home folder and what looks like a secret are masked. Read the command before you post it.
          </p>
          <pre className="dialog-body code bug-report" tabIndex={0} role="group" aria-label="Report">
            {report.markdown}
          </pre>
        </>
      )}
      <footer>
        <span className="apart muted copied" role="status">
          {copy.done && 'Copied as Markdown.'}
        </span>
        <button autoFocus onClick={onClose}>
          Close
        </button>
        {report && (
          <button className="primary" onClick={() => copy.run(() => request('copy', report.markdown))}>
            Copy
          </button>
        )}
      </footer>
    </Dialog>
  );
}
