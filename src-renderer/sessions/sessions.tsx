import { useEffect, useState, type ReactElement } from 'react';
import type { ProjectSummary } from '../../src-main/contract/sessions/tasks.ts';
import { request, subscribe } from '../bridge.ts';
import { Empty, Notice } from '../components/notice.tsx';
import { useLoaded } from '../hooks.ts';
import { NewTaskDialog } from './new-task-dialog.tsx';
import { TaskPane } from './task-pane.tsx';
import './sessions.css';

const load = (): Promise<ProjectSummary[]> => request('projects');

export function Sessions(): ReactElement {
  const [revision, setRevision] = useState(0);
  useEffect(() => subscribe('sessions', () => setRevision((count) => count + 1)), []);
  const { value: projects, error } = useLoaded(load, revision);
  const [chosen, setChosen] = useState<{ root: string; id: number }>();
  const [creating, setCreating] = useState(false);
  const task = projects?.find(({ root }) => root === chosen?.root)?.tasks.find(({ id }) => id === chosen?.id);
  const hasTasks = projects?.some(({ tasks }) => tasks.length > 0) ?? false;

  function closeDialog(created?: { root: string; id: number }): void {
    setCreating(false);
    if (!created) return;
    setChosen(created);
    setRevision(revision + 1);
  }

  return (
    <>
      <header>
        <h1>Sessions</h1>
        <button className="primary" disabled={!projects} onClick={() => setCreating(true)}>
          New task…
        </button>
      </header>
      {error && <Notice trouble>{error}</Notice>}
      {projects
        ?.flatMap(({ problems }) => problems)
        .map((problem) => (
          <Notice key={problem}>Skipped {problem}</Notice>
        ))}
      <div className="split">
        {hasTasks && (
          <section className="panel tasks" aria-label="Tasks">
            {projects?.map(({ root, tasks }) => (
              <div key={root}>
                <h2 title={root}>{root.split('/').at(-1)}</h2>
                {tasks.map(({ id, slug, status }) => (
                  <button
                    key={id}
                    className="tab"
                    aria-current={(root === chosen?.root && id === chosen.id) || undefined}
                    onClick={() => setChosen({ root, id })}
                  >
                    <span>{slug}</span>{' '}
                    <span className={status === 'failed' ? 'trouble' : 'muted'}>{status}</span>
                  </button>
                ))}
              </div>
            ))}
          </section>
        )}
        <section className="panel grow task" aria-label="Task">
          {task && chosen ? (
            <TaskPane
              key={`${chosen.root} ${task.id}`}
              root={chosen.root}
              task={task}
              onChange={() => setRevision(revision + 1)}
            />
          ) : (
            <NoTaskChosen hasTasks={hasTasks} isLoading={!projects && !error} />
          )}
        </section>
      </div>
      {creating && projects && <NewTaskDialog projects={projects} onClose={closeDialog} />}
    </>
  );
}

function NoTaskChosen({ hasTasks, isLoading }: { hasTasks: boolean; isLoading: boolean }): ReactElement {
  if (hasTasks) return <Empty title="Choose a task">Its terminal appears here.</Empty>;
  return (
    <Empty title={isLoading ? 'Loading…' : 'No tasks yet'}>
      “New task” gives an agent its own git worktree, and a terminal that keeps running when Honk quits.
    </Empty>
  );
}
