import { useState, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { Empty } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';
import { AttachedTerminal } from './attached-terminal.tsx';
import type { Manner } from './connect.ts';
import { TerminalNotice } from './terminal-notice.tsx';

/** The shell is the dashboard's own, so whoever holds it is an attachment that has not been let go of yet. */
const TO_SHELL: Manner = { shell: true, force: true };

/** The person's shell in the task's worktree. The host holds it, so it goes on while another tab is shown. */
export default function Shell({ task }: { task: TaskSummary }): ReactElement {
  const [attempt, setAttempt] = useState(0);
  return <OneShell key={attempt} task={task} onRetry={() => setAttempt(attempt + 1)} />;
}

function OneShell({ task, onRetry }: { task: TaskSummary; onRetry(): void }): ReactElement {
  const { value: isOpen, error } = useOnce('openShell', addressOf(task));
  const [ending, setEnding] = useState<string | null>(null);
  if (error) return <TerminalNotice sentence={error} action="Try again" onAct={onRetry} />;
  if (!isOpen) return <Empty title="Opening a shell…" />;
  return (
    <>
      {ending && <TerminalNotice sentence={ending} action="Open a shell" onAct={onRetry} />}
      <AttachedTerminal
        task={task}
        manner={TO_SHELL}
        onDetached={({ message }) => setEnding(message)}
        onClosed={() => setEnding('The shell has exited.')}
      />
      <p className="muted footnote">
        Your shell, in the task’s folder and with its environment. Ctrl+Shift+Tab leaves it.
      </p>
    </>
  );
}
