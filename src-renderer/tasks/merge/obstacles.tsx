import type { ReactElement, ReactNode } from 'react';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import type { MergePreview } from '../../../src-main/contract/tasks/merging.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { closeDialog, showTab } from '../chosen-task.ts';
import { ConflictButtons } from '../task/conflict.tsx';

interface Props {
  task: TaskSummary;
  details: TaskDetails | undefined;
  obstacles: MergePreview['obstacles'];
}

/** What would refuse the merge. A shell is the way out of whatever has no button of its own. */
export function Obstacles({ task, details, obstacles }: Props): ReactNode {
  if (obstacles.length === 0) return null;
  const hasConflict = obstacles.some(({ kind }) => kind === 'conflict');
  const isOpen = Boolean(details?.unfinished);
  const isSettled = isOpen && details?.conflicts.length === 0;
  const isConflict = isOpen || hasConflict;
  const isEmpty = obstacles.every(({ kind }) => kind === 'noCommits');
  return (
    <div className="notice trouble stack" role="alert">
      {obstacles.map(({ sentence }) => (
        <p key={sentence}>{escapeControls(sentence)}</p>
      ))}
      {isConflict && <ConflictButtons task={task} isOpen={isOpen} isSettled={isSettled} />}
      {!isConflict && !isEmpty && (
        <div className="actions">
          <ShellButton onClose={closeDialog} />
        </div>
      )}
    </div>
  );
}

export function ShellButton({ onClose }: { onClose(): void }): ReactElement {
  function open(): void {
    onClose();
    showTab('Shell');
  }

  return <button onClick={open}>Open a shell here</button>;
}
