import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useRef, type ReactElement } from 'react';
import 'react-diff-view/style/index.css';
import type { ChangedFile } from '../../../src-main/contract/tasks/changes.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { useLatest } from '../../queries.ts';
import { readPatch, type Block } from './blocks.ts';
import { DiscardButton } from './discards.tsx';
import { Lines, moveAmongLines } from './lines.tsx';

/** As in changes.css. A line that wraps is measured once it is drawn. */
const LINE_HEIGHT = 17;
/** Longer than a held arrow key takes to repeat, so that git does not run for each file passed. */
const SETTLE_MS = 60;

interface Props {
  task: TaskSummary;
  file: ChangedFile;
  /** The diff is read again with each list, since an edit may leave the file's counts as they were. */
  listedAt: number;
}

export function FileDiff({ task, file, listedAt }: Props): ReactElement {
  const wanted = { ...addressOf(task), path: file.path, old_path: file.old_path };
  const { value, error } = useLatest('fileDiff', wanted, { revision: listedAt, settleMs: SETTLE_MS });
  return (
    <section className="file-diff" aria-label="Diff">
      <header>
        <h3 className="grow">
          {file.old_path && `${escapeControls(file.old_path)} → `}
          {escapeControls(file.path)}
        </h3>
        <DiscardButton task={task} file={file} />
      </header>
      {error && <Notice trouble>{error}</Notice>}
      {!value && !error && <Empty title="Loading…" />}
      {value?.patch === null && (
        <Empty title="Too large to show">“Open in editor” opens the task’s folder.</Empty>
      )}
      {typeof value?.patch === 'string' && (
        <Patch patch={value.patch} taskKey={keyOfTask(pointerTo(task))} path={file.path} />
      )}
    </section>
  );
}

function Patch({ patch, taskKey, path }: { patch: string; taskKey: string; path: string }): ReactElement {
  const { blocks, remarks } = useMemo(() => readPatch(patch), [patch]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (blocks[index] as Block).hunk.changes.length * LINE_HEIGHT,
  });
  if (blocks.length === 0) return <Empty title="No lines to show">{remarks.join(' ')}</Empty>;
  return (
    <>
      {remarks.length > 0 && <p className="muted">{remarks.join(' ')}</p>}
      <div
        ref={scroller}
        className="patch"
        role="group"
        aria-label="Changed lines"
        tabIndex={0}
        onKeyDown={moveAmongLines}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => (
            <div key={index} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
              <Lines block={blocks[index] as Block} taskKey={taskKey} path={path} />
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
