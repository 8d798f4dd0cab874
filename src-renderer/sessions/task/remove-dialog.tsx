import type { ReactElement } from 'react';
import { KEEP_DAYS } from '../../../src-main/contract/tasks/removed.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { isLive, nameOf, RISK_OF_RUNNING, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { capitalised, escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Notice } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';
import { removeTask } from '../task-actions.ts';
import { Question } from './question.tsx';

export function RemoveDialog({ task, onClose }: { task: TaskSummary; onClose(): void }): ReactElement {
  const { value: risks, error } = useOnce('removalRisks', addressOf(task));
  const losses = risks?.filter((risk) => risk !== RISK_OF_RUNNING);
  const isRisky = losses !== undefined && losses.length > 0;
  return (
    <Question
      title={`Remove ${nameOf(task)}?`}
      answer={isRisky ? 'Remove anyway' : 'Remove'}
      isGrave
      onConfirm={risks && (() => removeTask(task, risks))}
      onClose={onClose}
    >
      <p>
        You can restore it for {KEEP_DAYS} days.{' '}
        {task.status !== 'draft' &&
          'Its prompt, its commits and its own files are kept, ignored ones too. Folders that a tool rebuilds, such as node_modules, are deleted now.'}
        {isLive(task.status) && ' Its agent is hung up, and killed if it does not exit.'}
      </p>
      {!risks && !error && <p className="muted">Looking for work that is not merged…</p>}
      {error && <Notice trouble>{error}</Notice>}
      {losses?.length === 0 && <p>It has no unmerged commit or uncommitted change.</p>}
      {isRisky && (
        <div className="notice trouble" role="alert">
          <strong>This task is not finished</strong>
          <ul className="losses">
            {losses.map((risk) => (
              <li key={risk}>{escapeControls(capitalised(risk))}.</li>
            ))}
          </ul>
        </div>
      )}
    </Question>
  );
}
