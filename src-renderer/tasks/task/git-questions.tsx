import { useState, type ReactElement } from 'react';
import { nameFiles } from '../../../src-main/contract/tasks/changes.ts';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { labelOfTask } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { Notice } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';
import { abortSync, commitTask, pushTask, syncTask } from '../git-actions.ts';
import { setUnsent, useUnsent } from '../unsent.ts';
import { MessageBox } from './message-box.tsx';
import { Question, type TaskProps } from './question.tsx';

type Props = TaskProps & { details: TaskDetails | undefined };

export function CommitDialog({ task, details, onClose }: Props): ReactElement {
  const { commitMessage: message = task.title } = useUnsent(task);
  // With no changes, a commit can still finish a sync.
  const isNeedless = details?.uncommitted === 0 && details.unfinished === null;
  return (
    <Question
      title={`Commit the work of ${labelOfTask(task)}?`}
      answer="Commit"
      onConfirm={isNeedless || message.trim() === '' ? undefined : () => commitTask(task, message)}
      onClose={onClose}
    >
      {details && <p>{describeUncommitted(details.uncommitted)}</p>}
      <MessageBox value={message} onChange={(commitMessage) => setUnsent(task, { commitMessage })} />
    </Question>
  );
}

function describeUncommitted(count: number): string {
  return count === 0
    ? 'It has no uncommitted changes.'
    : `It has uncommitted changes to ${plural(count, 'file')}.`;
}

export function SyncDialog({ task, details, onClose }: Props): ReactElement {
  const [rebase, setRebase] = useState(false);
  const base = escapeControls(task.base_branch);
  return (
    <Question
      title={`Sync ${labelOfTask(task)} with ${task.base_branch}?`}
      answer="Sync"
      onConfirm={details?.behind === 0 ? undefined : () => syncTask(task, { rebase })}
      onClose={onClose}
    >
      {details?.behind === 0 && <p>It already has every commit of {base}, so there is nothing to sync.</p>}
      {details && details.behind > 0 && (
        <p>
          It gets {plural(details.behind, 'commit')} from {base}, and keeps its edits.
        </p>
      )}
      <div className="stack" role="radiogroup" aria-label="How">
        <label className="offer">
          <input type="radio" name="how" checked={!rebase} onChange={() => setRebase(false)} />
          Merge {base} into the task
        </label>
        <label className="offer">
          <input type="radio" name="how" checked={rebase} onChange={() => setRebase(true)} />
          Rebase the task onto {base}
        </label>
      </div>
      {details && details.conflicts.length > 0 && (
        <Notice>
          Expect a conflict in {escapeControls(nameFiles(details.conflicts))}. The sync then waits for you or
          the agent to resolve it.
        </Notice>
      )}
    </Question>
  );
}

export function AbortSyncDialog({ task, onClose }: TaskProps): ReactElement {
  return (
    <Question
      title={`Abort the sync of ${labelOfTask(task)}?`}
      answer="Abort sync"
      isGrave
      onConfirm={() => abortSync(task)}
      onClose={onClose}
    >
      <p>Its files go back to how they were before the sync. What has been resolved since is undone.</p>
    </Question>
  );
}

export function PushDialog({ task, details, onClose }: Props): ReactElement {
  const [pr, setPr] = useState(false);
  const { value: preview, error } = useOnce('previewPush', addressOf(task));
  return (
    <Question
      title={`Push ${task.branch}?`}
      answer="Push"
      onConfirm={preview && (() => pushTask(task, { pr }))}
      onClose={onClose}
    >
      {!preview && !error && <p className="muted">Looking at what it would push…</p>}
      {error && <Notice trouble>{error}</Notice>}
      {preview && (
        <>
          <p>Its commits go to {escapeControls(preview.remote)}, and never overwrite anybody else’s.</p>
          <label className="offer">
            <input type="checkbox" checked={pr} onChange={({ target }) => setPr(target.checked)} />
            Open a pull request into {escapeControls(task.base_branch)}
          </label>
          {details && details.uncommitted > 0 && (
            <Notice>
              {describeUncommitted(details.uncommitted)} Commit first if they are to be pushed too.
            </Notice>
          )}
        </>
      )}
    </Question>
  );
}
