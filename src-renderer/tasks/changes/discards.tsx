import type { ReactElement, ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ChangedFile } from '../../../src-main/contract/tasks/changes.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { request } from '../../bridge.ts';
import { Notice } from '../../components/notice.tsx';
import { useWorkOn, workOn } from '../task-work.ts';

interface Discard {
  path: string;
  undo: string;
}

/** By task, the latest first. They outlive the window, since nothing else leads back to that work. */
const useDiscards = create<Record<string, Discard[] | undefined>>()(
  persist(() => ({}), { name: 'discards' }),
);

function change(task: TaskSummary, edit: (discards: Discard[]) => Discard[]): void {
  const key = keyOfTask(pointerTo(task));
  const discards = edit(useDiscards.getState()[key] ?? []);
  useDiscards.setState({ [key]: discards.length > 0 ? discards : undefined });
}

export function DiscardButton({ task, file }: { task: TaskSummary; file: ChangedFile }): ReactElement {
  const { doing } = useWorkOn(pointerTo(task));

  async function discard(): Promise<string[]> {
    const { undo } = await request('discardFile', {
      ...addressOf(task),
      path: file.path,
      old_path: file.old_path,
    });
    change(task, (earlier) => [{ path: file.path, undo }, ...earlier]);
    return [];
  }

  return (
    <button
      className="trouble link"
      aria-disabled={doing !== undefined}
      onClick={() => void workOn(pointerTo(task), 'discard', discard)}
    >
      Discard changes
    </button>
  );
}

/** Undo takes the discards back one at a time. */
export function UndoOffer({ task }: { task: TaskSummary }): ReactNode {
  const [latest, ...earlier] = useDiscards((byTask) => byTask[keyOfTask(pointerTo(task))]) ?? [];
  const { doing } = useWorkOn(pointerTo(task));
  if (!latest) return null;
  const forget = (): void => change(task, (discards) => discards.filter((each) => each !== latest));

  async function undo(token: string): Promise<string[]> {
    await request('undoDiscard', { ...addressOf(task), undo: token });
    forget();
    return [];
  }

  return (
    <Notice>
      <span className="offer">
        <span className="grow">
          Discarded the changes to {escapeControls(latest.path)}
          {earlier.length > 0 && `, after ${plural(earlier.length, 'other discard')}`}.
        </span>
        <button
          aria-disabled={doing !== undefined}
          onClick={() => void workOn(pointerTo(task), 'undo', () => undo(latest.undo))}
        >
          Undo
        </button>
        <button onClick={forget}>Dismiss</button>
      </span>
    </Notice>
  );
}
