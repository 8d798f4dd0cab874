import { useState, type FormEvent, type ReactElement } from 'react';
import { addressOf, promptProblem, type UpdateParams } from '../../../src-main/contract/tasks/requests.ts';
import { type TaskChoices, type TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { labelOfTask, pointerTo } from '../../../src-main/contract/tasks/waiting.ts';
import { capitalised } from '../../../src-main/contract/text/display-text.ts';
import { shellText } from '../../../src-main/contract/text/shell.ts';
import { request } from '../../bridge.ts';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/notice.tsx';
import { useAction, useOnce } from '../../queries.ts';
import { refreshDetails } from '../details.ts';
import { AgentField, BranchField, FlagsField } from '../new-task/choice-fields.tsx';
import { Field } from '../new-task/field.tsx';
import { splitFlags } from '../new-task/flags.ts';
import { titleProblem } from '../new-task/naming.ts';
import { refreshProjects } from '../projects.ts';
import { showNotes } from '../task-work.ts';
import { setUnsent, useUnsent } from '../unsent.ts';
import type { TaskProps } from './question.tsx';

const NO_EDITS = { title: undefined, prompt: undefined, flags: undefined };

export function EditDialog({ task, onClose }: TaskProps): ReactElement {
  const prompt = useOnce('taskPrompt', addressOf(task));
  const flags = useOnce('taskArguments', addressOf(task));
  const choices = useOnce('repository', { folder: task.project_root });
  const error = prompt.error ?? flags.error ?? choices.error;
  if (prompt.value !== undefined && flags.value && choices.value) {
    const saved = { prompt: prompt.value, flags: shellText(flags.value) };
    return <EditForm task={task} saved={saved} choices={choices.value} onClose={onClose} />;
  }
  return (
    <Dialog title={`Edit ${labelOfTask(task)}`} onClose={onClose}>
      {error ? <Notice trouble>{error}</Notice> : <p className="muted">Reading the task…</p>}
      <footer>
        <button onClick={onClose}>Cancel</button>
      </footer>
    </Dialog>
  );
}

interface FormProps extends TaskProps {
  saved: { prompt: string; flags: string };
  choices: TaskChoices;
}

function EditForm({ task, saved, choices, onClose }: FormProps): ReactElement {
  const { title = task.title, prompt = saved.prompt, flags = saved.flags } = useUnsent(task);
  const [agent, setAgent] = useState(task.agent);
  const [base, setBase] = useState(task.base_branch);
  const saving = useAction((changes: UpdateParams) => save(task, changes).then(onClose));
  const words = splitFlags(flags);
  const promptClause = promptProblem(prompt);
  const isCorrect = words !== null && !promptClause && !titleProblem(title);
  const isRetyped = title !== task.title || prompt !== saved.prompt || flags !== saved.flags;
  const isChanged = isRetyped || agent !== task.agent || base !== task.base_branch;

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (!isCorrect || !isChanged || saving.isWorking) return;
    // Only what was changed here, so that an edit to the task's file meanwhile is not undone.
    saving.run({
      ...addressOf(task),
      ...(title !== task.title && { title: title.trim() || task.slug }),
      ...(prompt !== saved.prompt && { body: prompt }),
      ...(flags !== saved.flags && { agent_args: words }),
      ...(agent !== task.agent && { agent }),
      ...(base !== task.base_branch && { base_branch: base }),
    });
  }

  return (
    <Dialog title={`Edit ${labelOfTask(task)}`} isBusy={saving.isWorking} onClose={onClose}>
      <form className="task-form" onSubmit={onSubmit}>
        <div className="fields">
          <Field label="Prompt" problem={promptClause && `${capitalised(promptClause)}.`}>
            {(control) => (
              <textarea
                {...control}
                rows={6}
                value={prompt}
                onChange={({ target }) => setUnsent(task, { prompt: target.value })}
              />
            )}
          </Field>
          <BranchField choices={choices} value={base} onChange={setBase} />
          <AgentField choices={choices} value={agent} onChange={setAgent} />
          <FlagsField value={flags} onChange={(typed) => setUnsent(task, { flags: typed })} />
          <Field label="Title" problem={titleProblem(title)}>
            {(control) => (
              <input
                {...control}
                value={title}
                onChange={({ target }) => setUnsent(task, { title: target.value })}
              />
            )}
          </Field>
        </div>
        {saving.error && <Notice trouble>{saving.error}</Notice>}
        <footer>
          {isRetyped && (
            <button type="button" className="apart" onClick={() => setUnsent(task, NO_EDITS)}>
              Revert text
            </button>
          )}
          <button type="button" disabled={saving.isWorking} onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={!isCorrect || !isChanged || saving.isWorking}>
            {saving.isWorking ? 'Saving…' : 'Save'}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

async function save(task: TaskSummary, changes: UpdateParams): Promise<void> {
  const { notes } = await request('updateTask', changes);
  await Promise.all([refreshProjects(), refreshDetails()]);
  setUnsent(task, NO_EDITS);
  showNotes(pointerTo(task), ['Saved.', ...notes]);
}
