import { useCallback, useEffect, type ReactElement } from 'react';
import { create } from 'zustand';
import { sum } from '../../../src-main/contract/collections.ts';
import type { TaskChanges } from '../../../src-main/contract/tasks/changes.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { usePolled } from '../../queries.ts';
import { UndoOffer } from './discards.tsx';
import { FileDiff } from './file-diff.tsx';
import { FileList, LineCounts } from './file-list.tsx';
import { ReviewButton } from './review.tsx';
import './changes.css';

/** An agent or an editor may be at work in the folder. Each look runs git several times. */
const POLL_MS = 4000;

/** By task, so that a look at the terminal does not lose the chosen file. */
const useChosenPaths = create<Record<string, string | undefined>>(() => ({}));

export default function Changes({ task }: { task: TaskSummary }): ReactElement {
  const { value: changes, error, loadedAt } = usePolled('taskChanges', addressOf(task), POLL_MS);
  const key = keyOfTask(pointerTo(task));
  const chosenPath = useChosenPaths((paths) => paths[key]);
  const choose = useCallback((path: string) => useChosenPaths.setState({ [key]: path }), [key]);
  const file = changes?.files.find(({ path }) => path === chosenPath) ?? changes?.files[0];
  // The first file stays on show when the agent adds one before it.
  useEffect(() => file && choose(file.path), [file, choose]);

  return (
    <>
      {error && <Notice trouble>{error}</Notice>}
      {changes?.notes.map((note) => (
        <Notice key={note}>{escapeControls(note)}</Notice>
      ))}
      <UndoOffer task={task} />
      <div className="changes-bar">
        {changes && file && <Totals changes={changes} />}
        <ReviewButton task={task} hasLines={file !== undefined} />
      </div>
      {!changes && !error && <Empty title="Loading…" />}
      {changes?.notes.length === 0 && !file && (
        <Empty title="No changes">
          It has changed no file since it left {escapeControls(task.base_branch)}.
        </Empty>
      )}
      {changes && file && (
        <div className="changes">
          <FileList files={changes.files} chosen={file} onChoose={choose} />
          <FileDiff key={file.path} task={task} file={file} listedAt={loadedAt} />
        </div>
      )}
    </>
  );
}

function Totals({ changes: { files, commits, uncommitted } }: { changes: TaskChanges }): ReactElement {
  return (
    <p className="muted">
      {plural(files.length, 'file')} changed{' '}
      <LineCounts
        added={sum(files, ({ added }) => added ?? 0)}
        removed={sum(files, ({ removed }) => removed ?? 0)}
      />{' '}
      · {plural(commits, 'commit')}
      {uncommitted > 0 && ` · ${plural(uncommitted, 'file')} not committed`}
    </p>
  );
}
