import { useState, type ReactElement } from 'react';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import { labelOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Dialog } from '../../components/dialog.tsx';
import { showNotes } from '../task-work.ts';
import type { TaskProps } from '../task/question.tsx';
import { MergePlan } from './merge-plan.tsx';
import { MergeProgress } from './merge-progress.tsx';
import { forgetMergeRun, useMergeRun } from './merge-run.ts';
import './merge.css';

/** One dialog for the plan, its progress and its result. */
export function MergeDialog({
  task,
  details,
  onClose,
}: TaskProps & { details: TaskDetails | undefined }): ReactElement {
  const run = useMergeRun(task);
  const [squash, setSquash] = useState(false);

  /** The result has been read here, so the pane need not repeat it. */
  function forgetResult(): void {
    if (!run?.ending) return;
    forgetMergeRun(task);
    showNotes(pointerTo(task), []);
  }

  function close(): void {
    forgetResult();
    onClose();
  }

  return (
    <Dialog title={escapeControls(`Merge ${labelOfTask(task)} into ${task.base_branch}`)} onClose={close}>
      {run ? (
        <MergeProgress task={task} run={run} onRetry={forgetResult} onClose={close} />
      ) : (
        <MergePlan task={task} details={details} squash={squash} onSquash={setSquash} onClose={close} />
      )}
    </Dialog>
  );
}
