import type { ReactElement, ReactNode } from 'react';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Dialog } from '../../components/dialog.tsx';

/** What every dialog about a task is given. */
export interface TaskProps {
  task: TaskSummary;
  onClose(): void;
}

interface Props {
  title: string;
  /** The label of the button that goes ahead. */
  answer: string;
  isGrave?: boolean;
  /** Left out while it cannot go ahead. */
  onConfirm?: () => void;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something is done to a task. The task's pane shows the progress and the result. */
export function Question({ title, answer, isGrave, onConfirm, onClose, children }: Props): ReactElement {
  function confirm(): void {
    onClose();
    onConfirm?.();
  }

  return (
    <Dialog title={escapeControls(title)} onClose={onClose}>
      <div className="stack question">{children}</div>
      <footer>
        <button onClick={onClose}>Cancel</button>
        <button className={isGrave ? 'danger' : 'primary'} disabled={!onConfirm} onClick={confirm}>
          {answer}
        </button>
      </footer>
    </Dialog>
  );
}
