import { useEffect, useRef, type ReactElement } from 'react';
import { describePersistence } from '../../src-main/contract/terminals/limit.ts';
import type { LimitChange, LimitResult, ReadyLimitPlan } from '../../src-main/contract/terminals/limit.ts';
import { describePool } from '../../src-main/contract/terminals/pool.ts';
import { capitalised } from '../../src-main/contract/text/display-text.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { WholeWords } from '../components/whole-words.tsx';
import { useLimitChange, type LimitProgress } from './use-limit-change.ts';

const WORDS: Record<LimitChange, { confirm: string; done: string }> = {
  raise: { confirm: 'Raise the limit', done: 'The limit is raised' },
  raise_and_persist: { confirm: 'Raise and keep it', done: 'The limit is raised' },
  persist: { confirm: 'Keep it', done: 'The limit will be kept' },
  unpersist: { confirm: 'Stop keeping it', done: 'The limit is no longer kept' },
};

export function LimitDialog({ onClose }: { onClose(): void }): ReactElement {
  const progress = useLimitChange();
  const { plan, isWorking = false, result, error, ask, apply } = progress;
  const dismiss = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isWorking) dismiss.current?.focus();
  }, [isWorking, plan]);

  const question = plan?.status === 'ready' && !result ? plan : null;
  const limit = (result ?? plan)?.limit;
  const mayUndo = limit?.persisted && (!question || question.change === 'raise');
  return (
    <Dialog title={titleFor(progress)} onClose={onClose} isBusy={isWorking}>
      <div className="dialog-body stack" aria-live="polite" tabIndex={0} role="group" aria-label="Details">
        {error && <Notice trouble>{error}</Notice>}
        {plan && plan.status !== 'ready' && <p>{plan.reason}</p>}
        {question && <Question plan={question} />}
        {result && <Outcome result={result} />}
        {limit && (
          <p className="muted">
            {describePool(limit.pool)}. {limit.persisted && describePersistence(limit)}
          </p>
        )}
      </div>
      <footer>
        <div className="apart offer">
          {mayKeep(progress) && <button onClick={() => ask('persist')}>Keep after a reboot…</button>}
          {mayUndo && (
            <button disabled={isWorking} onClick={() => ask('unpersist')}>
              Stop keeping it…
            </button>
          )}
        </div>
        <button ref={dismiss} autoFocus disabled={isWorking} onClick={onClose}>
          {question || (!plan && !error) ? 'Cancel' : 'Close'}
        </button>
        {question && (
          <button className="primary" disabled={isWorking} onClick={() => apply(question)}>
            {WORDS[question.change].confirm}
          </button>
        )}
      </footer>
    </Dialog>
  );
}

function Question({ plan }: { plan: ReadyLimitPlan }): ReactElement {
  return (
    <>
      <p>{plan.note}</p>
      <p>The system asks for an administrator’s password, to run:</p>
      <pre className="code">
        <WholeWords text={plan.command} />
      </pre>
    </>
  );
}

function Outcome({ result: { outcome, summary } }: { result: LimitResult }): ReactElement {
  return outcome === 'done' || outcome === 'cancelled' ? (
    <p>{summary}</p>
  ) : (
    <Notice trouble>{summary}</Notice>
  );
}

/** After a raise, after an attempt to keep it that came to nothing, and when it is as high as it goes. */
function mayKeep({ plan, result }: LimitProgress): boolean {
  const limit = (result ?? plan)?.limit;
  if (!plan || limit?.pool_limit !== 'system' || limit.persisted_max === limit.system_max) return false;
  if (plan.status !== 'ready') return plan.status === 'refused';
  if (!result) return false;
  return plan.change === 'persist' || (plan.change === 'raise' && result.outcome === 'done');
}

function titleFor({ plan, isWorking, result, error }: LimitProgress): string {
  if (error) return 'That did not work';
  if (!plan) return 'Reading the limit…';
  if (plan.status === 'needless') return 'Nothing to change';
  if (plan.status === 'refused') return 'The limit cannot be raised';
  if (plan.status !== 'ready') return 'Honk cannot change the limit';
  if (isWorking) return 'Waiting for your password…';
  if (!result) return `${capitalised(plan.aim)}?`;
  if (result.outcome === 'done') return WORDS[plan.change].done;
  return result.outcome === 'failed' ? 'That did not work' : 'Nothing was changed';
}
