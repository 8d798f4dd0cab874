import { useCallback, type ReactElement } from 'react';
import {
  isLive,
  nameOf,
  RISK_OF_RUNNING,
  type TaskSummary,
} from '../../../src-main/contract/sessions/tasks.ts';
import { capitalised, escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { request } from '../../bridge.ts';
import { Notice } from '../../components/notice.tsx';
import { useLoaded } from '../../hooks.ts';
import { removeTask } from '../task-actions.ts';
import { useAddress } from '../use-address.ts';
import { Question } from './question.tsx';

export function RemoveDialog({ task, onClose }: { task: TaskSummary; onClose(): void }): ReactElement {
  const address = useAddress(task);
  const { value: risks, error } = useLoaded(useCallback(() => request('removalRisks', address), [address]));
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
        {task.status === 'draft'
          ? 'This deletes the task and its prompt.'
          : 'This deletes the task, its prompt, its branch, and its folder with any ignored files in it.'}
        {isLive(task.status) && ' Its agent is hung up, and killed if it does not exit.'}
      </p>
      {!risks && !error && <p className="muted">Looking for work that would be lost…</p>}
      {error && <Notice trouble>{error}</Notice>}
      {losses?.length === 0 && <p>No unmerged commit or uncommitted change would be lost.</p>}
      {isRisky && (
        <div className="notice trouble" role="alert">
          <strong>This cannot be undone</strong>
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
