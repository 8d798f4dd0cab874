import { useEffect, useRef, type ReactElement } from 'react';
import type { MergeStep, StepProgress } from '../../../src-main/contract/tasks/merging.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Notice } from '../../components/notice.tsx';
import { polling, queryOf, refresh, useAction, useReading } from '../../queries.ts';
import { sendPrompt } from '../task-actions.ts';
import type { TaskProps } from '../task/question.tsx';
import { cancelMerge, type MergeRun } from './merge-run.ts';
import { ShellButton } from './obstacles.tsx';
import { Step, type StepState } from './step.tsx';

/** Often enough for a check's output to read as live. The host answers from memory. */
const POLL_MS = 250;
/** The end of a check's output has its failures, and more would only use up the agent's context. */
const MAX_QUOTED_LENGTH = 8000;
/** Within this many pixels of its end, the output is taken to be followed. */
const END_SLACK = 4;

interface Props extends TaskProps {
  run: MergeRun;
  onRetry(): void;
}

export function MergeProgress({ task, run, onRetry, onClose }: Props): ReactElement {
  const { progressId, steps, check, ending } = run;
  const query = queryOf('mergeProgress', { progress_id: progressId });
  const { value: progress = [], error } = useReading({
    ...query,
    ...(!ending && polling('mergeProgress', POLL_MS)),
  });
  // The last poll may have come before the last step's end.
  useEffect(() => {
    if (ending) void refresh(queryOf('mergeProgress', { progress_id: progressId }));
  }, [ending, progressId]);
  const cancel = useAction(() => cancelMerge(task, run));
  const progressOf = (wanted: MergeStep): StepProgress | undefined =>
    progress.find(({ step }) => step === wanted);
  const checking = progressOf('check');
  const hasFailed = ending !== undefined && 'error' in ending;
  const isUnsaid = (note: string): boolean => !progress.some(({ output }) => output.includes(note));
  const trouble = cancel.error ?? error;

  function stateOf(step: MergeStep): StepState {
    const state = progressOf(step)?.state ?? 'waiting';
    return ending && state === 'waiting' ? 'skipped' : state;
  }

  function askToMend(): void {
    const output = checking?.output.slice(-MAX_QUOTED_LENGTH).trim() || '(nothing)';
    onClose();
    sendPrompt(task, {
      text: `The check \`${check}\` fails. Make it pass. Its output ends with:\n\n${output}`,
      has_quotes: true,
    });
  }

  return (
    <>
      <div className="stack question merge">
        <ol className="steps" aria-label="Steps">
          {steps.map(({ step, label }) => (
            <Step key={step} label={label} state={stateOf(step)}>
              <Output label={label} progress={progressOf(step)} />
            </Step>
          ))}
        </ol>
        {trouble && !hasFailed && <Notice trouble>{trouble}</Notice>}
        {ending && 'notes' in ending && (
          <Notice>
            <span className="lines">{ending.notes.filter(isUnsaid).map(escapeControls).join('\n')}</span>
          </Notice>
        )}
        {hasFailed && (
          <div className="notice trouble stack" role="alert">
            <p>{ending.error}</p>
            <div className="actions">
              {checking?.state === 'failed' && !run.isCancelled && (
                <button onClick={askToMend}>Ask the agent to fix it</button>
              )}
              <ShellButton onClose={onClose} />
            </div>
          </div>
        )}
      </div>
      <footer>
        {!ending && checking?.state === 'running' && (
          <button className="apart" disabled={cancel.isWorking} onClick={() => cancel.run()}>
            Cancel the merge
          </button>
        )}
        <button autoFocus onClick={onClose}>
          {ending ? 'Close' : 'Hide'}
        </button>
        {hasFailed && (
          <button className="primary" onClick={onRetry}>
            Try again…
          </button>
        )}
      </footer>
    </>
  );
}

/** It keeps its end in view, unless the person has scrolled up to read. */
function Output({
  label,
  progress,
}: {
  label: string;
  progress: StepProgress | undefined;
}): ReactElement | null {
  const box = useRef<HTMLPreElement>(null);
  const isFollowed = useRef(true);
  const text = progress?.output.trimEnd() ?? '';
  useEffect(() => {
    if (text !== '' && isFollowed.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  if (text === '') return null;
  return (
    <pre
      ref={box}
      className="code"
      role="group"
      aria-label={`Output of: ${label}`}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isFollowed.current = scrollHeight - scrollTop - clientHeight < END_SLACK;
      }}
    >
      {Boolean(progress?.omitted) && '…'}
      {text.replace(/[^\t\n]+/g, escapeControls)}
    </pre>
  );
}
