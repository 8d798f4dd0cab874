import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { ChangedFile } from '../../../src-main/contract/tasks/changes.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { LIST_STEPS } from '../../components/list-steps.ts';

/** As in changes.css. */
const ROW_HEIGHT = 22;

interface Props {
  files: ChangedFile[];
  chosen: ChangedFile;
  onChoose(path: string): void;
}

export function FileList({ files, chosen, onChoose }: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const position = files.indexOf(chosen);
  const virtualizer = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: position * ROW_HEIGHT,
    overscan: 4,
  });
  const rows = virtualizer.getVirtualItems();

  function onKeyDown(event: KeyboardEvent): void {
    const step = LIST_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(files.length - 1, position + step));
    onChoose((files[next] as ChangedFile).path);
    virtualizer.scrollToIndex(next);
  }

  return (
    <div
      ref={scroller}
      className="files"
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={rows.some(({ index }) => index === position) ? `file-${position}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const { path, change, added, removed } = files[index] as ChangedFile;
          return (
            <div
              key={path}
              id={`file-${index}`}
              role="option"
              aria-selected={index === position}
              aria-posinset={index + 1}
              aria-setsize={files.length}
              style={{ top: start }}
              onClick={() => onChoose(path)}
            >
              <span className="path cut" title={escapeControls(path)}>
                <bdi>{escapeControls(path)}</bdi>
              </span>{' '}
              {change !== 'modified' && <span className="muted">{change}</span>}{' '}
              {added === null && <span className="muted">binary or large</span>}
              <LineCounts added={added} removed={removed} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

export function LineCounts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): ReactElement {
  return (
    <span>
      {Boolean(added) && <span className="added">+{added}</span>}{' '}
      {Boolean(removed) && <span className="trouble">−{removed}</span>}
    </span>
  );
}
