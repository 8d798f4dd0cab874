import { useCallback, useState, type ReactElement } from 'react';
import type { TaskChanges } from '../../../src-main/contract/sessions/changes.ts';
import { isLive, nameOf, type TaskSummary } from '../../../src-main/contract/sessions/tasks.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { request } from '../../bridge.ts';
import { Notice } from '../../components/notice.tsx';
import { useLoaded } from '../../hooks.ts';
import { mergeTask } from '../task-actions.ts';
import { useAddress } from '../use-address.ts';
import { Question } from './question.tsx';

export function MergeDialog({ task, onClose }: { task: TaskSummary; onClose(): void }): ReactElement {
  const address = useAddress(task);
  const { value: changes, error } = useLoaded(useCallback(() => request('taskChanges', address), [address]));
  const [squash, setSquash] = useState(false);
  const obstacle = error ?? (changes && obstacleIn(changes));
  const isReady = changes !== undefined && !obstacle;
  return (
    <Question
      title={`Merge ${nameOf(task)} into ${task.base_branch}?`}
      answer={isLive(task.status) ? 'Stop and merge' : 'Merge'}
      onConfirm={isReady ? () => mergeTask(task, { squash }) : undefined}
      onClose={onClose}
    >
      {!changes && !error && <p className="muted">Looking at its changes…</p>}
      {obstacle && <Notice trouble>{obstacle}</Notice>}
      {isReady && (
        <>
          <p>
            It has {plural(changes.commits, 'commit')}, with changes to {plural(changes.files.length, 'file')}
            .{isLive(task.status) && ' Its agent is stopped first.'} On a conflict, nothing is merged.
          </p>
          <label className="offer">
            <input type="checkbox" checked={squash} onChange={({ target }) => setSquash(target.checked)} />
            Squash into one commit
          </label>
        </>
      )}
    </Question>
  );
}

/** Found out here, so that an agent is not stopped for a merge that would then be refused. */
function obstacleIn({ commits, uncommitted }: TaskChanges): string | null {
  if (uncommitted > 0) {
    return `It has uncommitted changes in ${plural(uncommitted, 'file')}. Ask the agent to commit them, or commit them yourself in its folder.`;
  }
  return commits === 0 ? 'It has no commits to merge.' : null;
}
