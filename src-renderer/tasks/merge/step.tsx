import type { ReactElement, ReactNode } from 'react';
import type { StepProgress } from '../../../src-main/contract/tasks/merging.ts';

export type StepState = StepProgress['state'] | 'skipped';

const STATES: Record<StepState, string> = {
  waiting: 'Waiting',
  running: 'Running…',
  done: 'Done',
  failed: 'Failed',
  skipped: 'Not run',
};

interface Props {
  label: string;
  /** Left out while the merge is only planned. */
  state?: StepState;
  children: ReactNode;
}

export function Step({ label, state, children }: Props): ReactElement {
  return (
    <li data-state={state}>
      <p className="offer">
        <span className="grow">{label}</span>{' '}
        {state && (
          <span className={state === 'failed' ? 'small trouble' : 'small muted'}>{STATES[state]}</span>
        )}
      </p>
      {children}
    </li>
  );
}
