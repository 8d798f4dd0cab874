import type { ReactElement } from 'react';
import { nameOf, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { stopTask } from '../task-actions.ts';
import { Question } from './question.tsx';

interface Props {
  task: TaskSummary;
  force: boolean;
  onClose(): void;
}

export function StopDialog({ task, force, onClose }: Props): ReactElement {
  const verb = force ? 'Force stop' : 'Stop';
  const effect = force ? 'Its agent is killed, with no chance to save anything.' : 'Its agent is hung up.';
  return (
    <Question
      title={`${verb} ${nameOf(task)}?`}
      answer={`${verb} task`}
      isGrave
      onConfirm={() => stopTask(task, { force })}
      onClose={onClose}
    >
      <p>{effect} The worktree and branch stay as they are.</p>
    </Question>
  );
}
