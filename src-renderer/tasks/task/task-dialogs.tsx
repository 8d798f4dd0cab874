import type { ReactNode } from 'react';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { closeDialog, usePane, type TaskDialog } from '../chosen-task.ts';
import { MergeDialog } from '../merge/merge-dialog.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { AbortSyncDialog, CommitDialog, PushDialog, SyncDialog } from './git-questions.tsx';
import { RemoveDialog, StartAfreshDialog, StopDialog } from './questions.tsx';

interface Props {
  task: TaskSummary;
  details: TaskDetails | undefined;
}

/** Whichever dialog is open about the chosen task. */
export function TaskDialogs({ task, details }: Props): ReactNode {
  const open = usePane(({ dialog }) => dialog);
  const props = { task, onClose: closeDialog };
  const dialogs: Record<TaskDialog, ReactNode> = {
    stop: <StopDialog {...props} force={false} />,
    'force stop': <StopDialog {...props} force />,
    'start afresh': <StartAfreshDialog {...props} />,
    edit: <EditDialog {...props} />,
    commit: <CommitDialog {...props} details={details} />,
    sync: <SyncDialog {...props} details={details} />,
    'abort sync': <AbortSyncDialog {...props} />,
    push: <PushDialog {...props} details={details} />,
    merge: <MergeDialog {...props} details={details} />,
    remove: <RemoveDialog {...props} />,
  };
  return open && dialogs[open];
}
