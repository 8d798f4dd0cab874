import { useEffect, useState, type ReactElement } from 'react';
import { STEP_NAMES, type Step, type StepName } from '../../src-main/contract/self-test/self-test.ts';
import {
  describeStep,
  STATUS_MARKS,
  STEP_TITLES,
  summariseSelfTest,
} from '../../src-main/contract/self-test/wording.ts';
import { capitalised } from '../../src-main/contract/text/display-text.ts';
import { request, subscribe } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { useCopy, useOnce } from '../queries.ts';
import './self-test.css';

/** Runs the self-test for as long as it is shown. */
export function SelfTestDialog({ onClose }: { onClose(): void }): ReactElement {
  const [finished, setFinished] = useState<Step[]>([]);
  useEffect(() => subscribe('selfTestStep', (step) => setFinished((earlier) => [...earlier, step])), []);
  useEffect(() => () => void request('stopSelfTest'), []);
  const { value: test, error } = useOnce('runSelfTest');
  const steps = test?.steps ?? finished;
  const copy = useCopy();
  const problem = error ?? copy.error;
  const isRunning = !test && !error;
  const unfinished = (name: StepName): string => {
    if (!isRunning) return 'Not run';
    return name === STEP_NAMES[steps.length] ? 'Running…' : 'Waiting';
  };
  return (
    <Dialog title="Self-test" onClose={onClose}>
      {problem && <Notice trouble>{problem}</Notice>}
      <p className={test?.outcome === 'failed' ? 'trouble' : undefined} role="status">
        {isRunning && 'Honk is testing itself. It acts on none of your processes.'}
        {test && `${summariseSelfTest(test)}.`}
      </p>
      <ol className="dialog-body stack self-test-steps" tabIndex={0} aria-label="Steps">
        {STEP_NAMES.map((name) => (
          <StepRow
            key={name}
            name={name}
            step={steps.find((step) => step.name === name)}
            otherwise={unfinished(name)}
          />
        ))}
      </ol>
      <footer>
        <span className="apart muted copied" role="status">
          {copy.isDone && 'Copied, with your home folder and names masked.'}
        </span>
        <button type="button" autoFocus onClick={onClose}>
          {isRunning ? 'Stop' : 'Close'}
        </button>
        <button
          type="button"
          className="primary"
          disabled={!test}
          onClick={() => test && copy.run(test.report)}
        >
          Copy report
        </button>
      </footer>
    </Dialog>
  );
}

interface RowProps {
  name: StepName;
  step?: Step;
  otherwise: string;
}

function StepRow({ name, step, otherwise }: RowProps): ReactElement {
  return (
    <li data-status={step?.status}>
      <span className="mark" role="img" aria-label={step?.status ?? 'no result'}>
        {step ? STATUS_MARKS[step.status] : '·'}
      </span>
      <div>
        {STEP_TITLES[name]}
        <p className={step?.status === 'failed' ? 'small trouble' : 'small muted'}>
          {step ? capitalised(describeStep(step)) : otherwise}
        </p>
      </div>
    </li>
  );
}
