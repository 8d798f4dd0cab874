import type { FormEvent, KeyboardEvent, ReactElement } from 'react';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { sendPrompt } from '../task-actions.ts';
import { useWorkOn } from '../task-work.ts';
import { setUnsent, unsentOf, useUnsent } from '../unsent.ts';

export function ReplyBox({ task }: { task: TaskSummary }): ReactElement {
  const { reply = '' } = useUnsent(task);
  const { doing, failure } = useWorkOn(pointerTo(task));
  const canSend = reply.trim() !== '' && doing === undefined;
  const isAsking = task.attention === 'needs_you';
  // Only after the refusal has said why, since the reply's Enter would answer the agent's question.
  const isForcible = isAsking && failure?.verb === 'send';

  function forget(): void {
    // What was typed while it was on its way is the next reply.
    const typed = unsentOf(task).reply ?? '';
    const rest = typed.startsWith(reply) ? typed.slice(reply.length) : typed;
    setUnsent(task, { reply: rest || undefined });
  }

  function send(force: boolean): void {
    if (canSend) sendPrompt(task, { text: reply, force }, forget);
  }

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    send(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) onSubmit(event);
  }

  return (
    <form className="reply" onSubmit={onSubmit}>
      <textarea
        aria-label="Reply"
        placeholder={
          isAsking ? 'Answer its question in the terminal first' : 'Give the agent its next prompt'
        }
        value={reply}
        onChange={({ target }) => setUnsent(task, { reply: target.value || undefined })}
        onKeyDown={onKeyDown}
      />
      {isForcible && (
        <button type="button" disabled={!canSend} onClick={() => send(true)}>
          Send anyway
        </button>
      )}
      <button disabled={!canSend}>{isLive(task.status) ? 'Send' : 'Start and send'}</button>
    </form>
  );
}
