import { memo, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { Diff, getChangeKey, type ChangeData, type GutterOptions } from 'react-diff-view';
import type { Block } from './blocks.ts';
import { CommentBox } from './comment-box.tsx';
import { deleteComments, isWritten, keyOfLine, useComments, writeComment, type Line } from './comments.ts';

interface Props {
  block: Block;
  taskKey: string;
  path: string;
}

/** A block of the diff, with the comments on its lines. */
export const Lines = memo(function Lines({
  block: { hunk, startsHunk },
  taskKey,
  path,
}: Props): ReactElement {
  const comments = useComments(taskKey);
  const byLine = new Map(comments.map((comment) => [keyOfLine(comment), comment]));
  /** Only the box that was just asked for takes the focus, and none that scrolls into view. */
  const [opened, setOpened] = useState({ line: '', times: 0 });

  function open(change: ChangeData): void {
    const line = lineOf(path, change);
    deleteComments(
      taskKey,
      comments.filter((comment) => !isWritten(comment)),
    );
    writeComment(taskKey, byLine.get(keyOfLine(line)) ?? { ...line, text: '' });
    setOpened(({ times }) => ({ line: keyOfLine(line), times: times + 1 }));
  }

  function boxUnder(change: ChangeData): ReactNode {
    const line = keyOfLine(lineOf(path, change));
    const comment = byLine.get(line);
    const isOpened = line === opened.line;
    return (
      comment && (
        <CommentBox
          key={isOpened ? opened.times : 0}
          taskKey={taskKey}
          comment={comment}
          autoFocus={isOpened}
        />
      )
    );
  }

  function renderGutter({ change, side, renderDefault }: GutterOptions): ReactNode {
    const { number, isRemoved } = lineOf(path, change);
    if (side !== (isRemoved ? 'old' : 'new')) return renderDefault();
    const label = `Comment on ${isRemoved ? 'removed line' : 'line'} ${number}`;
    return (
      <button className="line-number" tabIndex={-1} aria-label={label} onClick={() => open(change)}>
        {number}
      </button>
    );
  }

  const widgets = Object.fromEntries(hunk.changes.map((change) => [getChangeKey(change), boxUnder(change)]));
  return (
    <>
      {startsHunk && <p className="hunk-header muted cut">{hunk.content}</p>}
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={[hunk]}
        widgets={widgets}
        renderGutter={renderGutter}
      />
    </>
  );
});

function lineOf(path: string, change: ChangeData): Line {
  const number = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  return { path, number, isRemoved: change.type === 'delete', code: change.content };
}

/** The lines are no tab stops, as there may be thousands. Enter goes to the first in view, and the arrows go on from there. */
export function moveAmongLines(event: KeyboardEvent<HTMLElement>): void {
  const { currentTarget: patch, target, key } = event;
  const numbers = [...patch.querySelectorAll<HTMLElement>('.line-number')];
  const position = numbers.indexOf(target as HTMLElement);
  const step = Number(key === 'ArrowDown') - Number(key === 'ArrowUp');
  if (key === 'Enter' && target === patch) {
    event.preventDefault();
    const { top } = patch.getBoundingClientRect();
    numbers.find((number) => number.getBoundingClientRect().top >= top)?.focus();
  } else if (step !== 0 && position !== -1) {
    event.preventDefault();
    numbers[position + step]?.focus();
  } else if (key === 'Escape') {
    const commentedRow = (target as HTMLElement).closest('.diff-widget')?.previousElementSibling;
    commentedRow?.querySelector<HTMLElement>('.line-number')?.focus();
  }
}
