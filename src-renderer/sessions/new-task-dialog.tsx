import { useState, type FormEvent, type ReactElement } from 'react';
import { type ProjectSummary } from '../../src-main/contract/sessions/tasks.ts';
import { request } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../hooks.ts';

interface Props {
  projects: ProjectSummary[];
  onClose(created?: { root: string; id: number }): void;
}

export function NewTaskDialog({ projects, onClose }: Props): ReactElement {
  const [folder, setFolder] = useState(projects[0]?.root ?? '');
  const action = useAction();
  const agents = new Set([
    'claude-code',
    'fake',
    ...(projects.find(({ root }) => root === folder)?.agents ?? []),
  ]);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const field = (name: string): string => String(form.get(name)).trim();
    const params = {
      slug: field('slug'),
      title: field('title') || field('slug'),
      base_branch: field('base'),
      agent: field('agent'),
      labels: [],
    };
    action.run(async () => onClose(await request('newTask', { project_root: folder, ...params })));
  }

  async function chooseFolder(): Promise<void> {
    const chosen = await request('chooseFolder');
    setFolder(chosen ?? folder);
  }

  return (
    <Dialog title="New task" onClose={() => onClose()}>
      <form onSubmit={submit}>
        <div className="fields">
          <label htmlFor="folder">Repository</label>
          <div>
            <input
              id="folder"
              required
              pattern="/.*"
              placeholder="/path/to/repository"
              value={folder}
              onChange={({ target }) => setFolder(target.value)}
            />
            <button type="button" onClick={() => action.run(chooseFolder)}>
              Choose…
            </button>
          </div>
          <label htmlFor="slug">Slug</label>
          <input
            id="slug"
            name="slug"
            required
            pattern="[A-Za-z0-9\-]+"
            title="Letters, digits and hyphens"
            placeholder="fix-login"
          />
          <label htmlFor="title">Title</label>
          <input id="title" name="title" placeholder="Optional" />
          <label htmlFor="base">Base branch</label>
          <input id="base" name="base" required defaultValue="main" />
          <label htmlFor="agent">Agent</label>
          <select id="agent" name="agent">
            {[...agents].map((agent) => (
              <option key={agent}>{agent}</option>
            ))}
          </select>
        </div>
        {action.error && <Notice trouble>{action.error}</Notice>}
        <footer>
          <button type="button" onClick={() => onClose()}>
            Cancel
          </button>
          <button className="primary">Create</button>
        </footer>
      </form>
    </Dialog>
  );
}
