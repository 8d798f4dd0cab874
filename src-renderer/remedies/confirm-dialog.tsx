import { useEffect, useRef, type ReactElement } from 'react';
import type { Plan, RemedyRequest } from '../../src-main/contract/remedies/plan.ts';
import { forcePlan } from '../../src-main/contract/remedies/requests.ts';
import { describeResult } from '../../src-main/contract/remedies/wording.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { askAbout } from '../store.ts';
import { PlanReport, ResultReport } from './reports.tsx';
import { useRemedy } from './use-remedy.ts';

const close = (): void => askAbout(null);

export function ConfirmDialog({ asked }: { asked: RemedyRequest }): ReactElement {
  const progress = useRemedy(asked);
  const { plan, isWorking = false, isFresh = false, result, error, apply } = progress;
  const dismiss = useRef<HTMLButtonElement>(null);
  const isBusy = isWorking || isFresh;
  useEffect(() => {
    if (!isBusy) dismiss.current?.focus();
  }, [isBusy]);

  const isOpenQuestion = plan !== undefined && plan.targets.length > 0 && !result && !error;
  const force = plan && result && forcePlan(plan, result);
  return (
    <Dialog title={titleFor(progress)} onClose={close} isBusy={isBusy}>
      <div className="dialog-body" aria-live="polite" tabIndex={0} role="group" aria-label="Details">
        {error && <Notice trouble>{error}</Notice>}
        {result ? <ResultReport result={result} /> : plan && <PlanReport plan={plan} />}
        {force && <p>Force quit ends it at once. Anything that it has not saved is lost.</p>}
      </div>
      {/* Both buttons stay in place until there is a result, so that no second click can hide it. */}
      <footer>
        {force && (
          <button className="danger apart" disabled={isBusy} onClick={() => apply(force)}>
            Force quit
          </button>
        )}
        <button ref={dismiss} autoFocus disabled={isBusy} onClick={close}>
          {isOpenQuestion || (!plan && !error) ? 'Cancel' : 'Close'}
        </button>
        {isOpenQuestion && (
          <button
            className={plan.manner.endsProcesses ? 'danger' : 'primary'}
            disabled={isBusy}
            onClick={() => apply(plan)}
          >
            {labelFor(plan)}
          </button>
        )}
      </footer>
    </Dialog>
  );
}

function titleFor({ plan, isWorking, result, error }: ReturnType<typeof useRemedy>): string {
  if (result) return describeResult(result);
  if (error) return 'That did not work';
  if (!plan) return 'Checking what this would do…';
  if (isWorking) return 'Working…';

  const [first, ...others] = plan.targets;
  if (!first) {
    return plan.mode === 'clean'
      ? 'Nothing is safe to clean'
      : `Nothing was ${plan.manner.past.toLowerCase()}`;
  }
  const whom = others.length === 0 ? first.name : plural(plan.targets.length, 'process');
  return `${plan.mode === 'force' ? 'Force quit' : plan.manner.verb} ${whom}?`;
}

function labelFor({ mode, manner, targets }: Plan): string {
  if (mode === 'force') return 'Force quit';
  return `${manner.verb} ${targets.length === 1 ? 'process' : plural(targets.length, 'process')}`;
}
