import { Fragment, type KeyboardEvent, type ReactElement } from 'react';
import type { TaskDetails } from '../../src-main/contract/tasks/details.ts';
import { nameOf, type ProjectSummary, type TaskSummary } from '../../src-main/contract/tasks/tasks.ts';
import {
  keyOfTask,
  ownTitle,
  pointerTo,
  repositoryName,
  waitingFirst,
} from '../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { LIST_STEPS } from '../components/list-steps.ts';
import type { Loaded } from '../queries.ts';
import { chooseTask } from './chosen-task.ts';
import { useAllDetails } from './details.ts';
import { signsOf, standingOf } from './task-status.ts';

interface Props {
  projects: ProjectSummary[];
  chosen: TaskSummary | undefined;
  /** They are fresher than those of the whole list. */
  chosenDetails: Loaded<TaskDetails>;
}

/** The tasks that need a person, and then the rest by repository. */
export function TaskList({ projects, chosen, chosenDetails }: Props): ReactElement {
  const all = useAllDetails(projects);
  const error = chosenDetails.error ?? all.error;
  const roots = projects.map(({ root }) => root);
  const waiting = waitingFirst(projects.flatMap(({ tasks }) => tasks));
  const rootOf = (task: TaskSummary): string =>
    projects.find(({ tasks }) => tasks.includes(task))?.root ?? task.project_root;

  function row(task: TaskSummary, repository?: string): ReactElement {
    const key = keyOfTask(pointerTo(task));
    const isChosen = task === chosen;
    const details = (isChosen ? chosenDetails.value : undefined) ?? all.byTask.get(key);
    return <TaskRow key={key} task={task} repository={repository} details={details} isChosen={isChosen} />;
  }

  function group({ root, tasks, missing }: ProjectSummary): ReactElement[] {
    const rest = tasks.filter((task) => !waiting.includes(task));
    if (rest.length === 0) return [];
    const heading = (
      <h2 key={root} title={escapeControls(root)}>
        {repositoryName(root, roots)} {missing && <span className="tag trouble">moved or deleted</span>}
      </h2>
    );
    return [heading, ...rest.map((task) => row(task))];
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
      {error && <p className="muted small">The list may not show every conflict and port. {error}</p>}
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
  /** For a row that is not under its repository's heading. */
  repository?: string;
  details: TaskDetails | undefined;
  isChosen: boolean;
}

function TaskRow({ task, repository, details, isChosen }: RowProps): ReactElement {
  const { label, tone } = standingOf(task);
  const name = nameOf(task);
  const title = ownTitle(name, task.title);
  const aside = [repository, title && escapeControls(name)].filter(Boolean).join(' · ');
  const signs = details ? signsOf(task, details) : [];
  return (
    <button className="tab" aria-current={isChosen || undefined} onClick={() => chooseTask(pointerTo(task))}>
      <span className={title ? 'two-lines' : undefined}>{escapeControls(title ?? name)}</span>{' '}
      <small className="muted cut" title={aside}>
        <span className={tone}>{label}</span>
        {aside && ` · ${aside}`}
      </small>
      {signs.length > 0 && (
        <small className="muted">
          {signs.map((sign, index) => (
            <Fragment key={sign.label}>
              {index > 0 ? ' · ' : ' '}
              <span className={`whole-word ${sign.tone}`}>{sign.label}</span>
            </Fragment>
          ))}
        </small>
      )}
    </button>
  );
}
