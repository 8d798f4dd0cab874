import { useState, type ReactElement } from 'react';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { sendPrompt } from '../task-actions.ts';
import { useWorkOn } from '../task-work.ts';
import { Question, type TaskProps } from '../task/question.tsx';
import { CommentBox } from './comment-box.tsx';
import { deleteComments, isWritten, keyOfLine, useComments } from './comments.ts';
import { describeLine, inReadingOrder, reviewPrompt } from './review-prompt.ts';

/** The way from the comments to the agent. Until there are some, it says how to make one. */
export function ReviewButton({ task, hasLines }: { task: TaskSummary; hasLines: boolean }): ReactElement {
  const count = useComments(keyOfTask(pointerTo(task))).filter(isWritten).length;
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      {count === 0 && hasLines && <span className="muted">Click a line’s number to comment</span>}
      {count > 0 && (
        <button className="primary" onClick={() => setIsOpen(true)}>
          Send {plural(count, 'comment')}…
        </button>
      )}
      {isOpen && <ReviewDialog task={task} onClose={() => setIsOpen(false)} />}
    </>
  );
}

/** It lists every comment, also those whose line or file has changed since. */
function ReviewDialog({ task, onClose }: TaskProps): ReactElement {
  const taskKey = keyOfTask(pointerTo(task));
  const comments = useComments(taskKey);
  const { doing } = useWorkOn(pointerTo(task));
  const written = comments.filter(isWritten);
  const send = (): void =>
    sendPrompt(task, { text: reviewPrompt(written), has_quotes: true }, () =>
      deleteComments(taskKey, comments),
    );
  return (
    <Question
      title={`Send ${plural(written.length, 'comment')} to the agent?`}
      answer={isLive(task.status) ? 'Send' : 'Start and send'}
      onConfirm={written.length > 0 && !doing ? send : undefined}
      onClose={onClose}
    >
      <p className="muted">It gets one prompt, with the file and the line of each.</p>
      <ul className="dialog-body review">
        {inReadingOrder(comments).map((comment) => (
          <li key={keyOfLine(comment)}>
            <strong className="small">{escapeControls(describeLine(comment))}</strong>
            <p className="command">{comment.code}</p>
            <CommentBox taskKey={taskKey} comment={comment} />
          </li>
        ))}
      </ul>
    </Question>
  );
}
