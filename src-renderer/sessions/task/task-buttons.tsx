import { useState, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { canStart, isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { openInEditor, startTask } from '../task-actions.ts';
import type { Verb } from '../task-work.ts';
import { MergeDialog, RemoveDialog, StopDialog } from './questions.tsx';

const PROGRESS: Record<Verb, string> = {
  start: 'Starting…',
  stop: 'Stopping…',
  merge: 'Merging…',
  remove: 'Removing…',
  open: 'Opening…',
};

interface Props {
  task: TaskSummary;
  isStranded: boolean;
  doing: Verb | undefined;
}

type Question = 'stop' | 'force stop' | 'merge' | 'remove';

export function TaskButtons({ task, isStranded, doing }: Props): ReactElement {
  const [question, ask] = useState<Question | null>(null);
  const close = (): void => ask(null);
  const hasBegun = task.status !== 'draft' && !isStranded;
  const isRunning = isLive(task.status) || task.hung_up;
  const mergeLabel = task.status === 'merged' || task.was_merged ? 'Merge again…' : 'Merge…';

  /** The button that is at work stays until it is done, whatever has become of the task. */
  const button = (verb: Verb, isOffered: boolean, label: string, act: () => void): ReactElement | false =>
    (isOffered || doing === verb) && (
      <button aria-disabled={doing !== undefined} onClick={() => doing === undefined && act()}>
        {doing === verb ? PROGRESS[verb] : label}
      </button>
    );

  return (
    <div className="actions">
      {button('start', canStart(task.status) && !isStranded, 'Start', () =>
        startTask(pointerTo(task), addressOf(task)),
      )}
      {button('stop', isRunning, task.hung_up ? 'Force stop…' : 'Stop…', () =>
        ask(task.hung_up ? 'force stop' : 'stop'),
      )}
      {button('open', !isStranded, 'Open in editor', () => openInEditor(task))}
      {button('merge', hasBegun && !task.hung_up, mergeLabel, () => ask('merge'))}
      {button('remove', !isStranded, 'Remove…', () => ask('remove'))}
      {question === 'stop' && <StopDialog task={task} force={false} onClose={close} />}
      {question === 'force stop' && <StopDialog task={task} force onClose={close} />}
      {question === 'merge' && <MergeDialog task={task} onClose={close} />}
      {question === 'remove' && <RemoveDialog task={task} onClose={close} />}
    </div>
  );
}
