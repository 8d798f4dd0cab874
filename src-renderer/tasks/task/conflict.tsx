import type { ReactElement, ReactNode } from 'react';
import { nameFiles } from '../../../src-main/contract/tasks/changes.ts';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { closeDialog, openDialog, showTab, usePane } from '../chosen-task.ts';
import { askToSettle, finishSync, syncAndOpenShell } from '../git-actions.ts';
import { useWorkOn } from '../task-work.ts';

interface Props {
  task: TaskSummary;
  details: Pick<TaskDetails, 'conflicts' | 'unfinished'>;
}

/** A conflict that is foreseen, or a sync that has stopped at one, with the ways on from there. */
export function ConflictNotice({ task, details }: Props): ReactNode {
  // An agent in mid-turn cannot be synced, and its next edit may take a foreseen conflict away.
  const isAtRest = task.attention === 'done' || !isLive(task.status);
  const isDue = details.unfinished !== null || (isAtRest && details.conflicts.length > 0);
  if (!isDue) return null;
  return (
    <div className="notice caution wrapping" role="group" aria-label="Conflict">
      <p role="status">{escapeControls(describeConflict(task, details))}</p>
      <ConflictButtons
        task={task}
        isOpen={details.unfinished !== null}
        isSettled={details.conflicts.length === 0}
      />
    </div>
  );
}

function describeConflict(task: TaskSummary, { conflicts, unfinished }: Props['details']): string {
  if (!unfinished) return `It conflicts with ${task.base_branch} in ${nameFiles(conflicts)}.`;
  if (conflicts.length === 0) return `A ${unfinished} is unfinished, with no conflict left.`;
  return `A ${unfinished} has stopped at a conflict in ${nameFiles(conflicts)}.`;
}

interface ButtonProps {
  task: TaskSummary;
  /** A sync has begun, and waits to be finished. */
  isOpen: boolean;
  isSettled?: boolean;
}

export function ConflictButtons({ task, isOpen, isSettled }: ButtonProps): ReactElement {
  const { doing } = useWorkOn(pointerTo(task));
  const isInShell = usePane(({ tab, dialog }) => tab === 'Shell' && dialog === null);

  function button(label: string, act: () => void): ReactElement {
    function onClick(): void {
      if (doing) return;
      closeDialog();
      act();
    }
    return (
      <button aria-disabled={doing !== undefined} onClick={onClick}>
        {label}
      </button>
    );
  }

  return (
    <div className="actions">
      {!isSettled && button('Ask the agent to resolve it', () => askToSettle(task))}
      {!isOpen && button('Resolve it in a shell', () => syncAndOpenShell(task))}
      {isOpen && !isSettled && !isInShell && button('Resolve it in a shell', () => showTab('Shell'))}
      {isOpen && button('Finish sync', () => finishSync(task))}
      {isOpen && button('Abort sync…', () => openDialog('abort sync'))}
    </div>
  );
}
