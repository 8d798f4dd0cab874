import type { ReactElement } from 'react';
import { KEEP_DAYS, nameKeptFiles, nameOf } from '../../src-main/contract/tasks/tasks.ts';
import type { ProjectSummary, RemovedTask } from '../../src-main/contract/tasks/tasks.ts';
import { keyOfTask, pointerTo, repositoryName } from '../../src-main/contract/tasks/waiting.ts';
import { escapeControls } from '../../src-main/contract/text/display-text.ts';
import { describeMoment } from '../../src-main/contract/text/quantities.ts';
import { Dialog } from '../components/dialog.tsx';
import { Empty, Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { restoreTask } from './task-actions.ts';

interface Props {
  projects: ProjectSummary[];
  onClose(): void;
}

export function RemovedDialog({ projects, onClose }: Props): ReactElement {
  const roots = projects.map(({ root }) => root);
  const rows = projects
    .flatMap(({ root, removed }) => removed.map((task) => ({ root, task, key: keyOfTask(pointerTo(task)) })))
    .toSorted((a, b) => b.task.removed_at.localeCompare(a.task.removed_at));

  const restore = useAction(({ root, task }: (typeof rows)[number]) => restoreTask(root, task).then(onClose));

  return (
    <Dialog title="Removed tasks" isBusy={restore.isWorking} onClose={onClose}>
      <p className="muted">Each is kept for {KEEP_DAYS} days, with its prompt and its commits.</p>
      {restore.error && <Notice trouble>{restore.error}</Notice>}
      {rows.length === 0 && <Empty title="No removed task is kept" />}
      <ul className="rows dialog-body removed-tasks">
        {rows.map((row) => (
          <li key={row.key}>
            <Particulars task={row.task} project={repositoryName(row.root, roots)} />
            <button
              aria-label={`Restore ${nameOf(row.task)}`}
              aria-disabled={restore.isWorking}
              onClick={() => !restore.isWorking && restore.run(row)}
            >
              {restore.isWorking && restore.argument?.key === row.key ? 'Restoring…' : 'Restore'}
            </button>
          </li>
        ))}
      </ul>
      <footer>
        <button disabled={restore.isWorking} onClick={onClose}>
          Close
        </button>
      </footer>
    </Dialog>
  );
}

function Particulars({ task, project }: { task: RemovedTask; project: string }): ReactElement {
  return (
    <div className="grow">
      <strong>{nameOf(task)}</strong> {task.title !== task.slug && escapeControls(task.title)}
      <p className="muted">
        {project} · removed {describeMoment(Date.parse(task.removed_at))}
      </p>
      {task.file_count > 0 && <p className="muted">Also keeps {escapeControls(nameKeptFiles(task))}</p>}
    </div>
  );
}
