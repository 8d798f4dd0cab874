import type { ReactElement, ReactNode } from 'react';
import { groupBy } from '../../../src-main/contract/collections.ts';
import type { TaskLeftover } from '../../../src-main/contract/tasks/leftovers.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { describePorts } from '../../../src-main/contract/text/quantities.ts';
import { FirstFew } from '../../components/first-few.tsx';
import { Notice } from '../../components/notice.tsx';
import { useOnce } from '../../queries.ts';

/** With more, the dialog's buttons would be out of sight in a small window. */
const MAX_ROWS = 4;

interface Props {
  task: TaskSummary;
  isChosen: boolean;
  onChange(isChosen: boolean): void;
  /** What follows if they are left running. */
  otherwise: string;
  /** SIGKILL follows for those that outlive the polite signal. */
  isForced?: boolean;
}

/** Offered only once the processes can be named, and only if there are some. */
export function LeftoverChoice({ task, isChosen, onChange, otherwise, isForced }: Props): ReactNode {
  const { value: leftovers, error } = useOnce('taskLeftovers', addressOf(task));
  if (error) return <Notice trouble>Honk cannot say what this task has left running: {error}</Notice>;
  if (!leftovers || leftovers.length === 0) return null;
  const what = isLive(task.status) ? 'what its agent leaves running' : 'what it has left running';
  return (
    <div>
      <label className="offer">
        <input type="checkbox" checked={isChosen} onChange={({ target }) => onChange(target.checked)} />
        Also end {what}
      </label>
      <LeftoverList leftovers={leftovers} />
      {!isChosen && <p className="muted small">{otherwise}</p>}
      {isChosen && isForced && (
        <p className="small">
          Any that does not exit when asked is ended by force, with no chance to save anything.
        </p>
      )}
    </div>
  );
}

export function LeftoverList({ leftovers }: { leftovers: TaskLeftover[] }): ReactElement {
  const alike = groupBy(leftovers, ({ name, command, ports, obstacle }) =>
    JSON.stringify([name, command, ports, obstacle]),
  );
  return (
    <FirstFew items={[...alike.values()]} most={MAX_ROWS} noun="row">
      {(rows) => (
        <ul className="inset task-leftovers" aria-label="The task’s processes">
          {rows.map(([{ pid, name, command, ports, obstacle }, ...others]) => (
            <li key={pid}>
              <p>
                <strong>{escapeControls(name)}</strong>{' '}
                <span className="muted">
                  PID {pid}
                  {others.length > 0 && ` and ${others.length} more`}
                </span>{' '}
                {ports.length > 0 && `on ${describePorts(ports)}`}
              </p>
              <p className="command" title={escapeControls(command)}>
                {escapeControls(command)}
              </p>
              {obstacle && <p className="trouble">Honk will not end it, since {escapeControls(obstacle)}.</p>}
            </li>
          ))}
        </ul>
      )}
    </FirstFew>
  );
}
