import { useEffect, useState, type ReactElement } from 'react';
import { sum } from '../../../src-main/contract/collections.ts';
import type { TaskChanges } from '../../../src-main/contract/sessions/changes.ts';
import type { TaskSummary } from '../../../src-main/contract/sessions/tasks.ts';
import { errorMessage, escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { request } from '../../bridge.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import type { Loaded } from '../../hooks.ts';
import { poll } from '../../poll.ts';
import { useAddress } from '../use-address.ts';
import { FileDiff } from './file-diff.tsx';
import { FileList, LineCounts } from './file-list.tsx';
import './changes.css';

/** An agent or an editor may be at work in the folder. Each look runs git several times. */
const POLL_MS = 4000;

export default function Changes({ task }: { task: TaskSummary }): ReactElement {
  const address = useAddress(task);
  const [{ value: changes, error }, setLoaded] = useState<Loaded<TaskChanges>>({});
  const [chosenPath, setChosenPath] = useState<string>();
  useEffect(() => {
    const load = (): Promise<void> =>
      request('taskChanges', address).then(
        (value) => setLoaded({ value }),
        (failure: unknown) => setLoaded(({ value }) => ({ value, error: errorMessage(failure) })),
      );
    return poll(load, POLL_MS);
  }, [address]);

  const file = changes?.files.find(({ path }) => path === chosenPath) ?? changes?.files[0];
  return (
    <>
      {error && <Notice trouble>{error}</Notice>}
      {!changes && !error && <Empty title="Loading…" />}
      {changes && !file && (
        <Empty title="No changes">
          It has changed no file since it left {escapeControls(task.base_branch)}.
        </Empty>
      )}
      {changes && file && (
        <>
          <Totals changes={changes} />
          <div className="changes">
            <FileList files={changes.files} chosen={file} onChoose={setChosenPath} />
            <FileDiff key={file.path} address={address} file={file} />
          </div>
        </>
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
