import type { ReactElement, ReactNode } from 'react';
import { useCopy } from '../queries.ts';
import { Dialog } from './dialog.tsx';
import { Notice } from './notice.tsx';

interface Props {
  title: string;
  /** Missing while it loads, and when that failed. */
  text?: string;
  error?: string;
  loading: string;
  /** What the text comes to, above it. */
  conclusion?: string;
  copied: string;
  /** Its columns line up, so its lines do not wrap. */
  isTabular?: boolean;
  onClose(): void;
  /** What to know about the text. */
  children: ReactNode;
}

/** A report to read and copy. */
export function TextDialog(props: Props): ReactElement {
  const { title, conclusion, text, error, loading, copied, isTabular, onClose, children } = props;
  const copy = useCopy();
  const problem = error ?? copy.error;
  return (
    <Dialog title={title} onClose={onClose}>
      {problem && <Notice trouble>{problem}</Notice>}
      {text === undefined && !error && <p className="muted">{loading}</p>}
      {text !== undefined && (
        <>
          {conclusion && <p className="notice more">{conclusion}</p>}
          <p className="muted grow">{children}</p>
          <pre
            className={`dialog-body code report ${isTabular ? 'tabular' : ''}`}
            tabIndex={0}
            role="group"
            aria-label="Report"
          >
            {text}
          </pre>
        </>
      )}
      <footer>
        <span className="apart muted copied" role="status">
          {copy.isDone && copied}
        </span>
        <button autoFocus onClick={onClose}>
          Close
        </button>
        {text !== undefined && (
          <button className="primary" onClick={() => copy.run(text)}>
            Copy
          </button>
        )}
      </footer>
    </Dialog>
  );
}
