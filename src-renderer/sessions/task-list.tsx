import type { KeyboardEvent, ReactElement } from 'react';
import { nameOf, type ProjectSummary, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo, repositoryName, waitingFirst } from '../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { LIST_STEPS } from '../components/list-steps.ts';
import { chooseTask } from './chosen-task.ts';
import { standingOf } from './task-status.ts';

interface Props {
  projects: ProjectSummary[];
  chosen: TaskSummary | undefined;
}

/** The tasks that need a person, and then the rest by repository. */
export function TaskList({ projects, chosen }: Props): ReactElement {
  const roots = projects.map(({ root }) => root);
  const waiting = waitingFirst(projects.flatMap(({ tasks }) => tasks));
  const rootOf = (task: TaskSummary): string =>
    projects.find(({ tasks }) => tasks.includes(task))?.root ?? task.project_root;
  const row = (task: TaskSummary, detail: string): ReactElement => (
    <TaskRow key={keyOfTask(pointerTo(task))} task={task} detail={detail} isChosen={task === chosen} />
  );

  function group({ root, tasks, missing }: ProjectSummary): ReactElement[] {
    const rest = tasks.filter((task) => !waiting.includes(task));
    if (rest.length === 0) return [];
    const heading = (
      <h2 key={root} title={escapeControls(root)}>
        {repositoryName(root, roots)} {missing && <span className="tag trouble">moved or deleted</span>}
      </h2>
    );
    return [heading, ...rest.map((task) => row(task, task.title === task.slug ? '' : task.title))];
  }

  // One flat list, so that a row keeps the focus when it moves to the top.
  const entries = [
    waiting.length > 0 && <h2 key="waiting">Waiting for you</h2>,
    ...waiting.map((task) => row(task, repositoryName(rootOf(task), roots))),
    ...projects.flatMap(group),
  ];
  return (
    <section className="panel tasks" aria-label="Tasks" onKeyDown={moveFocus}>
      {entries}
    </section>
  );
}

/** It does not choose, since a chosen task's terminal takes the keyboard. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = LIST_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll('button')];
  const wanted = rows.indexOf(event.target as HTMLButtonElement) + step;
  rows[Math.max(0, Math.min(rows.length - 1, wanted))]?.focus();
}

interface RowProps {
  task: TaskSummary;
  detail: string;
  isChosen: boolean;
}

function TaskRow({ task, detail, isChosen }: RowProps): ReactElement {
  const { label, tone } = standingOf(task);
  return (
    <button className="tab" aria-current={isChosen || undefined} onClick={() => chooseTask(pointerTo(task))}>
      <span>{escapeControls(nameOf(task))}</span>{' '}
      <small className="muted cut" title={escapeControls(detail)}>
        <span className={tone}>{label}</span>
        {detail && ` · ${escapeControls(detail)}`}
      </small>
    </button>
  );
}
