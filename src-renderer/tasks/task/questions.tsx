import { useState, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { isLive, KEEP_DAYS, RISK_OF_RUNNING } from '../../../src-main/contract/tasks/tasks.ts';
import { labelOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { capitalised, escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Notice } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';
import { removeTask, startTask, stopTask } from '../task-actions.ts';
import { LeftoverChoice, LeftoverList } from './leftover-choice.tsx';
import { Question, type TaskProps } from './question.tsx';

export function StopDialog({ task, force, onClose }: TaskProps & { force: boolean }): ReactElement {
  const verb = force ? 'Force stop' : 'Stop';
  const effect = force
    ? 'Its agent is ended at once, with no chance to save anything.'
    : 'Its agent is asked to exit, as if you had closed its terminal.';
  const [leftovers, setLeftovers] = useState(false);
  return (
    <Question
      title={`${verb} ${labelOfTask(task)}?`}
      answer={`${verb} task`}
      isGrave
      onConfirm={() => stopTask(task, { force, leftovers })}
      onClose={onClose}
    >
      <p>{effect} Its files and its branch stay as they are, and you can start it again.</p>
      <LeftoverChoice
        task={task}
        isChosen={leftovers}
        onChange={setLeftovers}
        isForced={force}
        otherwise="Otherwise Honk ends only the agent’s own helpers (such as MCP servers) that nothing can use any more."
      />
    </Question>
  );
}

/** For a task whose agent has gone. Stopping it again ends what it has left. */
export function EndLeftoversDialog({ task, onClose }: TaskProps): ReactElement {
  const { value: leftovers, error } = useOnce('taskLeftovers', addressOf(task));
  const canEnd = leftovers?.some(({ obstacle }) => obstacle === null);
  return (
    <Question
      title={`End what ${labelOfTask(task)} has left running?`}
      answer="End leftovers"
      isGrave
      onConfirm={canEnd ? () => stopTask(task, { force: false, leftovers: true }) : undefined}
      onClose={onClose}
    >
      {!leftovers && !error && <p className="muted">Looking for its processes…</p>}
      {error && <Notice trouble>{error}</Notice>}
      {leftovers?.length === 0 && <p>Nothing of it is running any more.</p>}
      {leftovers && leftovers.length > 0 && <LeftoverList leftovers={leftovers} />}
    </Question>
  );
}

export function StartAfreshDialog({ task, onClose }: TaskProps): ReactElement {
  const params = { ...addressOf(task), fresh: true, again: true };
  return (
    <Question
      title={`Start ${labelOfTask(task)} afresh?`}
      answer="Start afresh"
      onConfirm={() => startTask(pointerTo(task), params)}
      onClose={onClose}
    >
      <p>
        Its agent begins a new conversation, with the task’s prompt. Its files and its branch stay as they
        are.
      </p>
    </Question>
  );
}

export function RemoveDialog({ task, onClose }: TaskProps): ReactElement {
  const [leftovers, setLeftovers] = useState(false);
  const { value: risks, error } = useOnce('removalRisks', { ...addressOf(task), leftovers });
  const losses = risks?.filter((risk) => risk !== RISK_OF_RUNNING);
  const isRisky = losses !== undefined && losses.length > 0;
  return (
    <Question
      title={`Remove ${labelOfTask(task)}?`}
      answer={isRisky ? 'Remove anyway' : 'Remove'}
      isGrave
      onConfirm={risks && (() => removeTask(task, { accepted: risks, leftovers }))}
      onClose={onClose}
    >
      <p>
        You can restore it for {KEEP_DAYS} days.{' '}
        {task.status !== 'draft' &&
          'Its prompt, its commits and its own files are kept, ignored ones too. Folders that a tool rebuilds, such as node_modules, are deleted now, as are unchanged copies from your main checkout.'}
        {isLive(task.status) && ' Its agent is asked to exit, and ended by force if it does not.'}
      </p>
      <LeftoverChoice
        task={task}
        isChosen={leftovers}
        onChange={setLeftovers}
        otherwise="Otherwise what it leaves may go on running after its folder has gone."
      />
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
