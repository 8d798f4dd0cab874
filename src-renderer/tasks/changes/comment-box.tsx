import type { ReactElement } from 'react';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { deleteComments, writeComment, type Comment } from './comments.ts';
import { describeLine } from './review-prompt.ts';

interface Props {
  taskKey: string;
  comment: Comment;
  autoFocus?: boolean;
}

/** It has no Save: each key is kept as it is typed. */
export function CommentBox({ taskKey, comment, autoFocus }: Props): ReactElement {
  const place = escapeControls(describeLine(comment));
  return (
    <div className="comment">
      <textarea
        aria-label={`Comment on ${place}`}
        placeholder="What should change here?"
        autoFocus={autoFocus}
        value={comment.text}
        onChange={({ target }) => writeComment(taskKey, { ...comment, text: target.value })}
      />
      <button
        aria-label={`Delete the comment on ${place}`}
        onClick={() => deleteComments(taskKey, [comment])}
      >
        Delete
      </button>
    </div>
  );
}
