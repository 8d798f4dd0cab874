import { useEffect, useRef, useState, type ReactElement } from 'react';
import type { AttachRefusal } from '../../../src-main/contract/app/ipc.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { Notice } from '../../components/notice.tsx';
import { refreshProjects } from '../projects.ts';
import { connect } from './connect.ts';

const CLIPBOARD_KEYS = navigator.userAgent.includes('Macintosh') ? '⌘C and ⌘V' : 'Ctrl+Shift+C and V';

export default function LiveTerminal({ task }: { task: TaskSummary }): ReactElement {
  const { project_root: root, id, slug } = task;
  const element = useRef<HTMLDivElement>(null);
  const [refusal, setRefusal] = useState<AttachRefusal | null>(null);
  const [attempt, setAttempt] = useState({ force: false });
  useEffect(() => {
    // A fresh list takes this terminal away, unless the task has been restarted meanwhile.
    const onClosed = (): void => void refreshProjects().then(() => setAttempt({ force: false }));
    const params = { ...addressOf({ project_root: root, id, slug }), ...attempt };
    return connect(element.current as HTMLElement, params, { onDetached: setRefusal, onClosed });
  }, [root, id, slug, attempt]);

  function attachAgain(force: boolean): void {
    setRefusal(null);
    setAttempt({ force });
  }

  return (
    <>
      {refusal && (
        <Notice>
          <span className="offer">
            <span className="grow">{refusal.message}</span>
            <button onClick={() => attachAgain(refusal.isTaken)}>
              {refusal.isTaken ? 'Take over' : 'Attach again'}
            </button>
          </span>
        </Notice>
      )}
      <div className="terminal-frame">
        <div ref={element} />
      </div>
      <p className="muted">
        {CLIPBOARD_KEYS} copy and paste. Ctrl+Shift+Tab leaves the terminal, and the agent keeps running.
      </p>
    </>
  );
}
