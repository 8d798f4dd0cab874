import { useEffect, useState, type ReactElement } from 'react';
import { sum } from '../../src-main/contract/collections.ts';
import { keyOfTask, pointerTo } from '../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { Empty, Notice } from '../components/notice.tsx';
import { useChosenTask } from './chosen-task.ts';
import { useDetails } from './details.ts';
import { Dismissible } from './dismissible.tsx';
import { NewTaskDialog } from './new-task/new-task-dialog.tsx';
import { findTask, useProjects } from './projects.ts';
import { RecoveryOffer } from './recovery-offer.tsx';
import { RemovedDialog } from './removed-dialog.tsx';
import { TaskList } from './task-list.tsx';
import { dismissNotesWithoutTask, useWork } from './task-work.ts';
import { TaskPane } from './task/task-pane.tsx';
import './tasks.css';

export function Tasks(): ReactElement {
  const { value: projects, error } = useProjects();
  const { chosen } = useChosenTask();
  const { notesWithoutTask, byTask } = useWork();
  // The button that did the work is often gone by the time it is done.
  useEffect(rescueFocus, [byTask]);
  const [dialog, setDialog] = useState<'new' | 'removed' | null>(null);
  const close = (): void => setDialog(null);
  const removedCount = sum(projects ?? [], ({ removed }) => removed.length);
  const task = chosen ? findTask(projects, chosen) : undefined;
  const project = task && projects?.find(({ tasks }) => tasks.includes(task));
  const isStranded = project?.missing === true;
  const details = useDetails(task, isStranded);
  const hasTasks = projects?.some(({ tasks }) => tasks.length > 0) ?? false;
  const problems = projects?.flatMap((each) => each.problems) ?? [];
  const likeliestFirst = [...(project ? [project] : []), ...(projects ?? [])];
  const roots = likeliestFirst.filter(({ missing }) => !missing).map(({ root }) => root);

  return (
    <>
      <header>
        <h1>Tasks</h1>
        <div className="actions">
          {removedCount > 0 && (
            <button onClick={() => setDialog('removed')}>Removed ({removedCount})…</button>
          )}
          <button className="primary" disabled={!projects && !error} onClick={() => setDialog('new')}>
            New task…
          </button>
        </div>
      </header>
      {error && (
        <Notice trouble>
          {error} {projects && 'The list may be out of date.'} Honk keeps trying.
        </Notice>
      )}
      {problems.map((problem) => (
        <Notice key={problem}>Could not read {escapeControls(problem)}</Notice>
      ))}
      <Dismissible sentences={notesWithoutTask} onDismiss={dismissNotesWithoutTask} />
      <RecoveryOffer projects={projects} />
      <div className="split">
        {projects && hasTasks && <TaskList projects={projects} chosen={task} chosenDetails={details} />}
        <section className="panel grow task" aria-label="Task">
          {task && (
            <TaskPane
              key={keyOfTask(pointerTo(task))}
              task={task}
              details={details.value}
              isStranded={isStranded}
              isCovered={dialog !== null}
            />
          )}
          {!task && projects && <NoTaskChosen hasTasks={hasTasks} />}
          {!projects && <Empty title={error ? 'The tasks could not be read' : 'Reading the tasks…'} />}
        </section>
      </div>
      {dialog === 'new' && <NewTaskDialog knownRoots={[...new Set(roots)]} onClose={close} />}
      {dialog === 'removed' && <RemovedDialog projects={projects ?? []} onClose={close} />}
    </>
  );
}

function rescueFocus(): void {
  if (document.activeElement !== document.body) return;
  const chosenRow = document.querySelector<HTMLElement>('.tasks [aria-current]');
  const fallback = document.querySelector<HTMLElement>('.tasks button');
  (chosenRow ?? fallback)?.focus();
}

function NoTaskChosen({ hasTasks }: { hasTasks: boolean }): ReactElement {
  if (hasTasks) return <Empty title="Choose a task">Its terminal and its changes appear here.</Empty>;
  return (
    <Empty title="No tasks yet">
      “New task” gives an agent your prompt, its own copy of the repository (a git worktree), and a terminal
      that keeps running when Honk quits.
    </Empty>
  );
}
