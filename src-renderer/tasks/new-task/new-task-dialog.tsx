import type { ChangeEvent, FormEvent, KeyboardEvent, ReactElement } from 'react';
import type { NewTaskParams } from '../../../src-main/contract/tasks/requests.ts';
import { nameOf } from '../../../src-main/contract/tasks/tasks.ts';
import { request } from '../../bridge.ts';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/notice.tsx';
import { useAction } from '../../queries.ts';
import { chooseTask } from '../chosen-task.ts';
import { refreshProjects } from '../projects.ts';
import { startTask } from '../task-actions.ts';
import { AgentField, BranchField, FlagsField } from './choice-fields.tsx';
import { Field } from './field.tsx';
import { useTaskForm } from './use-task-form.ts';

interface Props {
  /** The likeliest first. */
  knownRoots: string[];
  onClose(): void;
}

type Intent = 'start' | 'draft';
type Control = HTMLInputElement | HTMLTextAreaElement;

export function NewTaskDialog({ knownRoots, onClose }: Props): ReactElement {
  const { values, problems, choices, isLooking, params, canStart, set, forget } = useTaskForm(
    knownRoots[0] ?? '',
  );
  const creation = useAction(create);
  const folderChoice = useAction(chooseFolder);
  const error = creation.error ?? folderChoice.error;
  const intent = creation.isWorking ? creation.argument?.goal : undefined;
  const bind = (
    name: keyof typeof values,
  ): { value: string; onChange(event: ChangeEvent<Control>): void } => ({
    value: values[name],
    onChange: ({ target }) => set(name, target.value),
  });

  async function create({ wanted, goal }: { wanted: NewTaskParams; goal: Intent }): Promise<void> {
    const address = await request('newTask', wanted);
    const name = nameOf({ id: address.task.id as number, slug: wanted.slug });
    const task = { root: address.project_root, name };
    await refreshProjects();
    chooseTask(task);
    if (goal === 'start') startTask(task, address);
    forget(wanted.agent);
    onClose();
  }

  function send(goal: Intent): void {
    if (goal === 'start' && !canStart) return;
    if (params && !creation.isWorking) creation.run({ wanted: params, goal });
  }

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    send('start');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onSubmit(event);
  }

  async function chooseFolder(): Promise<void> {
    const chosen = await request('chooseFolder');
    if (chosen) set('folder', chosen);
  }

  const isBusy = creation.isWorking;
  return (
    <Dialog title="New task" isBusy={isBusy} onClose={onClose}>
      <form className="task-form" onSubmit={onSubmit} onKeyDown={onKeyDown}>
        <div className="fields">
          <Field label="Prompt" problem={problems.prompt}>
            {(control) => (
              <textarea {...control} {...bind('prompt')} rows={6} placeholder="What should the agent do?" />
            )}
          </Field>
          <Field label="Repository" problem={problems.folder}>
            {(control) => (
              <>
                <input
                  {...control}
                  {...bind('folder')}
                  list="known-roots"
                  placeholder="~/path/to/repository"
                />
                <datalist id="known-roots">
                  {knownRoots.map((root) => (
                    <option key={root} value={root} />
                  ))}
                </datalist>
                <button type="button" onClick={() => folderChoice.run()}>
                  Choose…
                </button>
              </>
            )}
          </Field>
          <BranchField
            choices={choices}
            isLooking={isLooking}
            value={values.base}
            onChange={(base) => set('base', base)}
          />
          <AgentField
            choices={choices}
            isLooking={isLooking}
            value={values.agent}
            onChange={(agent) => set('agent', agent)}
          />
          <FlagsField value={values.flags} onChange={(flags) => set('flags', flags)} />
          <Field label="Title" problem={problems.title}>
            {(control) => <input {...control} {...bind('title')} placeholder="The prompt’s first line" />}
          </Field>
          <Field label="Short name" problem={problems.slug}>
            {(control) => <input {...control} {...bind('slug')} placeholder="For its branch and folder" />}
          </Field>
        </div>
        {error && <Notice trouble>{error}</Notice>}
        <footer>
          <button type="button" className="apart" disabled={!params || isBusy} onClick={() => send('draft')}>
            {intent === 'draft' ? 'Saving…' : 'Save as draft'}
          </button>
          <button type="button" disabled={isBusy} onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={!params || !canStart || isBusy}>
            {intent === 'start' ? 'Creating…' : 'Create and start'}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
