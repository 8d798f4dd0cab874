import { lazy, Suspense, useState, type ReactElement } from 'react';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { Dismissible } from '../dismissible.tsx';
import { standingOf } from '../task-status.ts';
import { phaseOf, showNotes, useWorkOn, type Verb } from '../task-work.ts';
import { Draft } from './draft.tsx';
import { LeftoverOffer } from './leftover-offer.tsx';
import { TaskButtons } from './task-buttons.tsx';

const LiveTerminal = lazy(() => import('../terminal/live-terminal.tsx'));
const LastScreen = lazy(() => import('../terminal/last-screen.tsx'));
const Changes = lazy(() => import('../changes/changes.tsx'));

const TABS = ['Terminal', 'Changes'] as const;
type Tab = (typeof TABS)[number];

interface Props {
  task: TaskSummary;
  /** Its repository was moved or deleted. */
  isStranded: boolean;
  /** A dialog hides it, so it lets go of the terminal, and its notifications come. */
  isCovered: boolean;
}

export function TaskPane({ task, isStranded, isCovered }: Props): ReactElement {
  const pointer = pointerTo(task);
  const { doing, notes = [], failure } = useWorkOn(pointer);
  const [chosenTab, setTab] = useState<Tab>('Terminal');
  const tab = isStranded ? 'Terminal' : chosenTab;
  const { label, tone } = standingOf(task);
  const failed = failure?.phase === phaseOf(task) ? failure : undefined;
  const dismiss = (): void => showNotes(pointer, []);
  const title = escapeControls(task.title);
  return (
    <>
      <header>
        <h2 className="cut" title={title}>
          {title}
        </h2>
        <span className={tone}>
          {label}
          {task.exit_code !== null && !isLive(task.status) && `, exit code ${task.exit_code}`}
        </span>
      </header>
      <Facts task={task} />
      <div className="toolbar">
        <div className="tabs" role="group" aria-label="Show">
          {TABS.map((each) => (
            <button
              key={each}
              aria-pressed={each === tab}
              disabled={isStranded && each !== tab}
              onClick={() => setTab(each)}
            >
              {each}
            </button>
          ))}
        </div>
        <TaskButtons task={task} isStranded={isStranded} doing={doing} />
      </div>
      {isStranded && (
        <Notice>
          This task’s repository was moved or deleted while its agent ran. Stop the agent, or put the
          repository back at {escapeControls(task.project_root)}.
        </Notice>
      )}
      <Dismissible sentences={failed ? [failed.message] : []} trouble onDismiss={dismiss} />
      {failed && !isLive(task.status) && !task.hung_up && <LeftoverOffer task={task} />}
      <Dismissible sentences={notes} onDismiss={dismiss} />
      <Suspense>
        {tab === 'Changes' ? (
          <Changes task={task} />
        ) : (
          <Screen task={task} doing={doing} isCovered={isCovered} />
        )}
      </Suspense>
    </>
  );
}

/** The earliest hosts name neither a task's agent nor its base. */
const UNKNOWN = 'unknown';

function Facts({ task }: { task: TaskSummary }): ReactElement {
  return (
    <dl className="task-facts">
      <dt>Agent</dt>
      <dd>{escapeControls(task.agent) || UNKNOWN}</dd>
      <dt>Branch</dt>
      <dd title={escapeControls(task.branch)}>
        {escapeControls(task.branch)} <span className="muted">from</span>{' '}
        {escapeControls(task.base_branch) || UNKNOWN}
      </dd>
      <dt>Folder</dt>
      <dd title={escapeControls(task.worktree)}>{escapeControls(task.worktree)}</dd>
    </dl>
  );
}

function Screen({ task, doing, isCovered }: Omit<Props, 'isStranded'> & { doing?: Verb }): ReactElement {
  if (task.hung_up && doing && doing !== 'open') return <Empty title="Waiting for its agent to exit…" />;
  if (task.hung_up) {
    return (
      <Empty title="Its agent has not exited">
        It was asked to stop, and its terminal is closed. “Force stop” kills it.
      </Empty>
    );
  }
  if (isLive(task.status)) {
    return isCovered ? <div className="terminal-frame" /> : <LiveTerminal task={task} />;
  }
  if (doing === 'start') return <Empty title="Starting…" />;
  if (task.status === 'draft') return <Draft task={task} />;
  return <LastScreen task={task} />;
}
