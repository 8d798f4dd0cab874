import { Fragment, type ReactElement } from 'react';
import { describeAgent } from '../../../src-main/contract/tasks/agents.ts';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { describeBytes, plural } from '../../../src-main/contract/text/quantities.ts';
import { WebLink } from '../web-link.tsx';

/** The earliest hosts name neither a task's agent nor its base. */
const UNKNOWN = 'unknown';

interface Props {
  task: TaskSummary;
  details: TaskDetails | undefined;
}

export function Facts({ task, details }: Props): ReactElement {
  return (
    <dl className="task-facts">
      <dt>Agent</dt>
      <dd>
        {escapeControls(describeAgent(task.agent)) || UNKNOWN}
        {details && <Usage details={details} />}
      </dd>
      <dt>Branch</dt>
      <dd title={escapeControls(task.branch)}>
        {escapeControls(task.branch)} <span className="muted">from</span>{' '}
        {escapeControls(task.base_branch) || UNKNOWN}
        {details && <Position details={details} />}
      </dd>
      <dt>Folder</dt>
      <dd title={escapeControls(task.worktree)}>{escapeControls(task.worktree)}</dd>
    </dl>
  );
}

function Usage({
  details: { memory_bytes: memory, leftovers, ports },
}: {
  details: TaskDetails;
}): ReactElement {
  return (
    <span className="muted">
      {memory > 0 && ` · ${describeBytes(memory)}`}
      {leftovers > 0 && ` · ${plural(leftovers, 'leftover')}`}
      {ports.map((port) => (
        <Fragment key={port}>
          {' · '}
          <WebLink url={`http://localhost:${port}`} label={`localhost:${port}`} />
        </Fragment>
      ))}
    </span>
  );
}

function Position({
  details: { ahead, behind, uncommitted, conflicts },
}: {
  details: TaskDetails;
}): ReactElement {
  return (
    <span className="muted">
      {ahead > 0 && ` · ${plural(ahead, 'commit')} ahead`}
      {behind > 0 && ` · ${plural(behind, 'commit')} behind`}
      {uncommitted > 0 && ` · ${plural(uncommitted, 'file')} not committed`}
      {conflicts.length > 0 && (
        <>
          {' · '}
          <span className="trouble whole-word">{plural(conflicts.length, 'conflict')}</span>
        </>
      )}
    </span>
  );
}
