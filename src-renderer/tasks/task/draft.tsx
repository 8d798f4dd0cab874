import type { ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { usePolled } from '../../queries.ts';

/** A person may be writing it in an editor. */
const POLL_MS = 2000;
const NEXT_STEPS =
  '“Start” runs its agent in its own copy of the repository (a git worktree). “Edit task…”, in the menu, changes its prompt.';

/** A task that has never started has only its prompt to show. */
export function Draft({ task }: { task: TaskSummary }): ReactElement {
  const { value: prompt, error } = usePolled('taskPrompt', addressOf(task), POLL_MS);

  if (error) return <Notice trouble>{error}</Notice>;
  if (prompt === undefined) return <Empty title="Loading…" />;
  if (prompt === '') return <Empty title="It has no prompt">{NEXT_STEPS}</Empty>;
  return (
    <>
      <div className="prompt" role="group" aria-label="Prompt" tabIndex={0}>
        {prompt.replace(/[^\t\r\n]+/g, escapeControls)}
      </div>
      <p className="muted">{NEXT_STEPS}</p>
    </>
  );
}
