import { useState, type ReactElement } from 'react';
import type { AttachRefusal } from '../../../src-main/contract/app/ipc.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { errorMessage, escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { request } from '../../bridge.ts';
import { refreshProjects } from '../projects.ts';
import { AttachedTerminal } from './attached-terminal.tsx';
import type { Manner } from './connect.ts';
import { TerminalNotice } from './terminal-notice.tsx';

const CLIPBOARD_KEYS = navigator.userAgent.includes('Macintosh') ? '⌘C and ⌘V' : 'Ctrl+Shift+C and V';

/** The agent's terminal. While another client has it, this one watches. */
export default function LiveTerminal({ task }: { task: TaskSummary }): ReactElement {
  const [refusal, setRefusal] = useState<AttachRefusal | null>(null);
  const [manner, setManner] = useState<Manner>({});
  const { attached_by: typist } = task;
  if (manner.watch && typist === null) attach({});

  function attach(wanted: Manner): void {
    setRefusal(null);
    setManner(wanted);
  }

  async function watchIfTaken(why: AttachRefusal): Promise<void> {
    if (!why.isTaken || !(await request('canWatch'))) return setRefusal(why);
    // An old list could say that nobody has it.
    await refreshProjects();
    attach({ watch: true });
  }

  function onDetached(why: AttachRefusal): void {
    watchIfTaken(why).catch((error: unknown) =>
      setRefusal({ ...why, message: `${why.message} ${errorMessage(error)}` }),
    );
  }

  /** A fresh list takes this terminal away, unless the task has been restarted meanwhile. */
  function onClosed(): void {
    void refreshProjects().then(() => attach({}));
  }

  return (
    <>
      {refusal && (
        <TerminalNotice
          sentence={refusal.message}
          action={refusal.isTaken ? 'Take over' : 'Reconnect'}
          onAct={() => attach({ force: refusal.isTaken })}
        />
      )}
      {!refusal && manner.watch && typist && (
        <TerminalNotice
          sentence={`You can only watch, since ${escapeControls(typist)} has the keyboard.`}
          action="Take over"
          onAct={() => attach({ force: true })}
        />
      )}
      <AttachedTerminal task={task} manner={manner} onDetached={onDetached} onClosed={onClosed} />
      <p className="muted footnote keys">
        {CLIPBOARD_KEYS} copy and paste. Ctrl+Tab goes to the reply, Ctrl+Shift+Tab to the list.
      </p>
    </>
  );
}
