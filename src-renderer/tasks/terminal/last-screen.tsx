import { useEffect, useRef, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import type { Still } from '../../../src-main/contract/tasks/terminal.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { useLatest } from '../../queries.ts';
import { openTerminal, READ_ONLY, scrollToCursor } from './open-terminal.ts';

export default function LastScreen({ task }: { task: TaskSummary }): ReactElement {
  const revision = [task.status, task.exit_code];
  const { value: still, error } = useLatest('taskScreen', addressOf(task), { revision });
  if (error) return <Notice trouble>{error}</Notice>;
  if (still === undefined) return <Empty title="Loading…" />;
  if (still === null) {
    return (
      <Empty title="Not running">
        No screen was kept from its last run, as happens when Honk’s background process for tasks is ended by
        force.
      </Empty>
    );
  }
  return <StillTerminal still={still} />;
}

/** At the size that it had, since fitting it to the pane would cut off a full-screen program's edges. */
function StillTerminal({ still: { rows, cols, ansi } }: { still: Still }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const frame = element.current as HTMLElement;
    const terminal = openTerminal(frame, { rows, cols, ...READ_ONLY });
    terminal.write(ansi, () => scrollToCursor(terminal, frame));
    return () => terminal.dispose();
  }, [rows, cols, ansi]);
  return (
    <>
      <div className="terminal-frame still">
        <div ref={element} />
      </div>
      <p className="muted footnote">The screen as its agent left it.</p>
    </>
  );
}
