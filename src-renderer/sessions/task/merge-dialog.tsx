import { useState, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { isLive, nameOf, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { Notice } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';
import { mergeTask } from '../task-actions.ts';
import { Question } from './question.tsx';

export function MergeDialog({ task, onClose }: { task: TaskSummary; onClose(): void }): ReactElement {
  const { value: preview, error } = useOnce('mergePreview', addressOf(task));
  const [squash, setSquash] = useState(false);
  const isReady = preview !== undefined && (preview.commits > 0 || task.status !== 'merged');
  return (
    <Question
      title={`Merge ${nameOf(task)} into ${task.base_branch}?`}
      answer={isLive(task.status) ? 'Stop and merge' : 'Merge'}
      onConfirm={isReady ? () => mergeTask(task, { squash, tip: preview.tip }) : undefined}
      onClose={onClose}
    >
      {!preview && !error && <p className="muted">Trying the merge…</p>}
      {error && <Notice trouble>{error}</Notice>}
      {preview?.commits === 0 && (
        <p>
          {escapeControls(task.base_branch)} has already been given all its work.
          {isReady && ' This only marks the task as merged.'}
        </p>
      )}
      {preview && preview.commits > 0 && (
        <>
          <p>
            It brings {plural(preview.commits, 'commit')}, with changes to {plural(preview.files, 'file')},
            and has no conflicts.{isLive(task.status) && ' Its agent is stopped first.'}
          </p>
          <label className="offer">
            <input type="checkbox" checked={squash} onChange={({ target }) => setSquash(target.checked)} />
            Squash into one commit
          </label>
        </>
      )}
    </Question>
  );
}
