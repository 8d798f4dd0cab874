import { useCallback, useRef, useState, type ReactElement } from 'react';
import type { Plan, RemedyRequest } from '../../src-main/contract/remedies/plan.ts';
import { forcePlan } from '../../src-main/contract/remedies/requests.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { describeResult } from '../../src-main/contract/remedies/wording.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { useLoaded, type Loaded } from '../hooks.ts';
import { askAbout } from '../store.ts';
import { PlanReport, ResultReport } from './reports.tsx';

const close = (): void => askAbout(null);

export function ConfirmDialog({ asked }: { asked: RemedyRequest }): ReactElement {
  const { value: plan, error: planError } = useLoaded(useCallback(() => request('plan', asked), [asked]));
  const [result, setResult] = useState<Loaded<Result> | null>(null);
  const dismiss = useRef<HTMLButtonElement>(null);

  async function apply(confirmed: Plan): Promise<void> {
    setResult({});
    dismiss.current?.focus();
    try {
      setResult({ value: await request('apply', { plan: confirmed }) });
    } catch (error) {
      setResult({ error: errorMessage(error) });
    }
  }

  const error = result?.error ?? planError;
  const canApply = plan && !result && plan.targets.length > 0;
  const force = plan && result?.value && forcePlan(plan, result.value);
  return (
    <Dialog title={error ? 'That did not work' : titleFor(plan, result)} onClose={close}>
      <div className="dialog-body" aria-live="polite">
        {error && <Notice trouble>{error}</Notice>}
        {result?.value ? <ResultReport result={result.value} /> : plan && <PlanReport plan={plan} />}
        {force && <p>Force quit ends it at once. Anything that it has not saved is lost.</p>}
      </div>
      <footer>
        <button ref={dismiss} autoFocus onClick={close}>
          {result || plan?.targets.length === 0 ? 'Close' : 'Cancel'}
        </button>
        {canApply && (
          <button
            className={plan.manner.endsProcesses ? 'danger' : 'primary'}
            onClick={() => void apply(plan)}
          >
            {plan.manner.verb}{' '}
            {plan.targets.length === 1 ? 'process' : plural(plan.targets.length, 'process')}
          </button>
        )}
        {force && (
          <button className="danger" onClick={() => void apply(force)}>
            Force quit
          </button>
        )}
      </footer>
    </Dialog>
  );
}

function titleFor(plan: Plan | undefined, result: Loaded<Result> | null): string {
  if (result) return result.value ? describeResult(result.value) : 'Waiting for it to exit…';
  if (!plan) return 'Checking what this would end…';
  const { verb, past } = plan.manner;
  const [first, ...others] = plan.targets;
  if (!first) return `Nothing can be ${past.toLowerCase()}`;
  return `${verb} ${others.length === 0 ? first.name : plural(plan.targets.length, 'process')}?`;
}
