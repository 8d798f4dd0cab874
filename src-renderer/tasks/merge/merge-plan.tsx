import type { ReactElement } from 'react';
import { nameFiles } from '../../../src-main/contract/tasks/changes.ts';
import type { TaskDetails } from '../../../src-main/contract/tasks/details.ts';
import type { MergePreview, MergeStep } from '../../../src-main/contract/tasks/merging.ts';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { plural } from '../../../src-main/contract/text/quantities.ts';
import { Notice } from '../../components/notice.tsx';
import { useLatest, useOnce } from '../../queries.ts';
import { LeftoverList } from '../task/leftover-choice.tsx';
import { MessageBox } from '../task/message-box.tsx';
import type { TaskProps } from '../task/question.tsx';
import { setUnsent, useUnsent } from '../unsent.ts';
import { runMerge } from './merge-run.ts';
import { Obstacles } from './obstacles.tsx';
import { Step } from './step.tsx';

interface Props extends TaskProps {
  details: TaskDetails | undefined;
  squash: boolean;
  onSquash(squash: boolean): void;
}

/** Every step that the merge would take, and all that is in its way. */
export function MergePlan({ task, details, squash, onSquash, onClose }: Props): ReactElement {
  const named = useOnce('taskLeftovers', addressOf(task));
  const processes = named.value ?? [];
  const isNamed = named.value !== undefined || named.error !== undefined;
  // Nothing is ended unless the dialog names something that would be.
  const leftovers = processes.some(({ obstacle }) => obstacle === null);
  const choices = { ...addressOf(task), stop: true, commit: true, leftovers, squash };
  const { value: preview, error, isStale } = useLatest('mergePreview', choices, { enabled: isNamed });
  const messageName = squash ? 'squashMessage' : 'mergeMessage';
  const typed = useUnsent(task)[messageName];
  const message = preview?.message ? (typed ?? preview.message) : null;
  const steps =
    preview?.steps.map((step) => ({ step, label: describeStep(step, task, preview, squash) })) ?? [];
  const messageStep = !squash && preview?.steps.includes('commit') ? 'commit' : 'merge';
  const isPointless = preview?.commits === 0 && task.status === 'merged';
  const isReady = preview?.obstacles.length === 0 && !isStale && !isPointless && message?.trim() !== '';

  function merge(): void {
    if (!preview) return;
    const params = {
      ...choices,
      tip: preview.tip,
      message: message === preview.message ? undefined : message,
    };
    void runMerge(task, params, { steps, check: preview.check });
  }

  return (
    <>
      <div className="stack question merge">
        {!preview && !error && <p className="muted">Trying the merge…</p>}
        {error && <Notice trouble>{error}</Notice>}
        {named.error && !error && (
          <Notice trouble>Honk cannot say what this task has left running: {named.error}</Notice>
        )}
        {preview && <Obstacles task={task} details={details} obstacles={preview.obstacles} />}
        {preview?.obstacles.length === 0 && <p>{escapeControls(describeGain(task, preview))}</p>}
        {preview && !isPointless && (
          <ol className="steps" aria-label="Steps">
            {steps.map(({ step, label }) => (
              <Step key={step} label={label}>
                {step === 'leftovers' && processes.length > 0 && <LeftoverList leftovers={processes} />}
                {step === 'merge' && (squash || preview.commits > 0) && (
                  <label className="offer">
                    <input
                      type="checkbox"
                      checked={squash}
                      onChange={({ target }) => onSquash(target.checked)}
                    />
                    Squash into one commit
                  </label>
                )}
                {step === messageStep && message !== null && (
                  <MessageBox value={message} onChange={(text) => setUnsent(task, { [messageName]: text })} />
                )}
              </Step>
            ))}
          </ol>
        )}
      </div>
      <footer>
        <button onClick={onClose}>Cancel</button>
        <button className="primary" disabled={!isReady} onClick={merge}>
          Merge
        </button>
      </footer>
    </>
  );
}

function describeGain({ base_branch: base, status }: TaskSummary, { commits, files }: MergePreview): string {
  if (commits > 0) {
    return `It brings ${plural(commits, 'commit')}, with changes to ${plural(files, 'file')}, and has no conflicts.`;
  }
  const had = `${base} has already been given all its work.`;
  return status === 'merged' ? had : `${had} This only marks the task as merged.`;
}

function describeStep(step: MergeStep, task: TaskSummary, preview: MergePreview, squash: boolean): string {
  const labels: Record<MergeStep, string> = {
    stop: task.attention === 'needs_you' ? 'Stop its agent, which is asking you something' : 'Stop its agent',
    leftovers: 'End what it leaves running',
    commit: `Commit ${nameFiles(preview.uncommitted) || 'its uncommitted work'}`,
    check: `Check with ${preview.check}`,
    merge: `${squash ? 'Squash' : 'Merge'} into ${task.base_branch}`,
  };
  return escapeControls(labels[step]);
}
