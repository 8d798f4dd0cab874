import { lazy, Suspense, type ReactElement } from 'react';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import { isLive, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Empty, Notice } from '../../components/notice.tsx';
import { showTab, TABS, usePane, type Tab } from '../chosen-task.ts';
import { Dismissible } from '../dismissible.tsx';
import { standingOf } from '../task-status.ts';
import { phaseOf, showNotes, useWorkOn, type Verb } from '../task-work.ts';
import { ConflictNotice } from './conflict.tsx';
import { Draft } from './draft.tsx';
import { Facts } from './facts.tsx';
import { LeftoverOffer } from './leftover-offer.tsx';
import { ReplyBox } from './reply-box.tsx';
import { TaskButtons } from './task-buttons.tsx';
import { TaskDialogs } from './task-dialogs.tsx';

const LiveTerminal = lazy(() => import('../terminal/live-terminal.tsx'));
const LastScreen = lazy(() => import('../terminal/last-screen.tsx'));
const Shell = lazy(() => import('../terminal/shell.tsx'));
const Changes = lazy(() => import('../changes/changes.tsx'));

interface Props {
  task: TaskSummary;
  details: TaskDetails | undefined;
  /** Its repository was moved or deleted. */
  isStranded: boolean;
  /** A dialog hides it, so it lets go of the terminal, and its notifications come. */
  isCovered: boolean;
}

export function TaskPane({ task, details, isStranded, isCovered }: Props): ReactElement {
  const pointer = pointerTo(task);
  const { doing, notes = [], failure } = useWorkOn(pointer);
  const chosenTab = usePane((pane) => pane.tab);
  const isOffered = (tab: Tab): boolean =>
    tab === 'Terminal' || (!isStranded && (tab === 'Changes' || task.status !== 'draft'));
  const tab = isOffered(chosenTab) ? chosenTab : 'Terminal';
  const failed = failure?.phase === phaseOf(task) ? failure : undefined;
  const hasGone = !isLive(task.status) && !task.hung_up;
  const hasLeftSome = failed !== undefined || (details?.leftovers ?? 0) > 0;
  const takesReply = task.status !== 'draft' && !task.hung_up && !isStranded;
  const dismiss = (): void => showNotes(pointer, []);
  return (
    <>
      <Heading task={task} isAwayFromTerminal={tab !== 'Terminal'} />
      <Facts task={task} details={details} />
      <div className="toolbar">
        <div className="tabs" role="group" aria-label="Show">
          {TABS.map((each) => (
            <button
              key={each}
              aria-pressed={each === tab}
              disabled={!isOffered(each)}
              onClick={() => showTab(each)}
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
      {hasGone && hasLeftSome && !doing && <LeftoverOffer task={task} />}
      <Dismissible sentences={notes} onDismiss={dismiss} />
      {details && <ConflictNotice task={task} details={details} />}
      <Suspense fallback={<div className="grow" />}>
        {tab === 'Terminal' && <Screen task={task} doing={doing} isCovered={isCovered} />}
        {tab === 'Changes' && <Changes task={task} />}
        {tab === 'Shell' && <Shell task={task} />}
      </Suspense>
      {tab === 'Terminal' && takesReply && <ReplyBox task={task} />}
      <TaskDialogs task={task} details={details} />
    </>
  );
}

function Heading({
  task,
  isAwayFromTerminal,
}: {
  task: TaskSummary;
  isAwayFromTerminal: boolean;
}): ReactElement {
  const { label, tone } = standingOf(task);
  const title = escapeControls(task.title);
  return (
    <header>
      <h2 className="cut" title={title}>
        {title}
      </h2>
      {task.attention === 'needs_you' && isAwayFromTerminal ? (
        <button className="link waiting" onClick={() => showTab('Terminal')}>
          {label}
        </button>
      ) : (
        <span className={tone}>
          {label}
          {task.exit_code !== null && !isLive(task.status) && `, exit code ${task.exit_code}`}
        </span>
      )}
    </header>
  );
}

function Screen({
  task,
  doing,
  isCovered,
}: Pick<Props, 'task' | 'isCovered'> & { doing?: Verb }): ReactElement {
  if (task.hung_up && doing && doing !== 'open') return <Empty title="Waiting for its agent to exit…" />;
  if (task.hung_up) {
    return (
      <Empty title="Its agent has not exited">
        It was asked to stop, and its terminal is closed. “Force stop” ends it at once.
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
