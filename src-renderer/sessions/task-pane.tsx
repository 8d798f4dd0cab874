import { lazy, Suspense, useState, type ReactElement } from 'react';
import { canStart, isLive, type TaskSummary } from '../../src-main/contract/sessions/tasks.ts';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Empty, Notice } from '../components/notice.tsx';
import { useAction } from '../hooks.ts';

const LiveTerminal = lazy(() => import('./live-terminal.tsx'));

export function TaskPane({
  root,
  task,
  onChange,
}: {
  root: string;
  task: TaskSummary;
  onChange(): void;
}): ReactElement {
  const action = useAction();
  const [confirming, setConfirming] = useState(false);
  const ask = (name: 'startTask' | 'stopTask'): void => {
    setConfirming(false);
    action.run(() => request(name, { project_root: root, task: { id: task.id } }).finally(onChange));
  };
  return (
    <>
      <header>
        <h2>{escapeControls(task.title)}</h2>
        {canStart(task.status) && <button onClick={() => ask('startTask')}>Start</button>}
        {isLive(task.status) && <button onClick={() => setConfirming(true)}>Stop…</button>}
      </header>
      {action.error && <Notice trouble>{action.error}</Notice>}
      {isLive(task.status) ? (
        <Suspense>
          <LiveTerminal root={root} id={task.id} />
        </Suspense>
      ) : (
        <Empty title={`This task is not running (${task.status})`}>
          {canStart(task.status) && '“Start” runs its agent in its worktree.'}
        </Empty>
      )}
      {confirming && (
        <Dialog title={`Stop ${task.slug}?`} onClose={() => setConfirming(false)}>
          <p>Its agent is hung up. The worktree and branch stay as they are.</p>
          <footer>
            <button onClick={() => setConfirming(false)}>Cancel</button>
            <button className="danger" onClick={() => ask('stopTask')}>
              Stop task
            </button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
