import { useCallback, useRef, useState, type ReactElement } from 'react';
import { refsOf } from '../../src-main/contract/processes/process-ref.ts';
import type { Ending, EndIntent, Plan } from '../../src-main/contract/remedies/ending.ts';
import { forceCandidates } from '../../src-main/contract/remedies/requests.ts';
import { describeEnding } from '../../src-main/contract/remedies/wording.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { useLoaded, type Loaded } from '../hooks.ts';
import { askToEnd } from '../store.ts';
import { EndingReport, PlanReport } from './reports.tsx';

const close = (): void => askToEnd(null);

export function ConfirmDialog({ intent }: { intent: EndIntent }): ReactElement {
  const plan = useLoaded(useCallback(() => request('plan', intent), [intent]));
  const [result, setResult] = useState<Loaded<Ending> | null>(null);
  const dismiss = useRef<HTMLButtonElement>(null);

  async function end(confirmed: EndIntent): Promise<void> {
    setResult({});
    dismiss.current?.focus();
    setResult(
      await request('end', confirmed).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: errorMessage(error) }),
      ),
    );
  }

  const error = result?.error ?? plan.error;
  const targets = result ? [] : (plan.value?.targets ?? []);
  const survivors = result?.value ? forceCandidates(result.value) : [];
  return (
    <Dialog title={error ? 'That did not work' : titleFor(plan.value, result)} onClose={close}>
      <div className="dialog-body" aria-live="polite">
        {error && <Notice trouble>{error}</Notice>}
        {result?.value ? (
          <EndingReport ending={result.value} />
        ) : (
          plan.value && <PlanReport plan={plan.value} />
        )}
        {survivors.length > 0 && <p>Force quit ends it at once. Anything that it has not saved is lost.</p>}
      </div>
      <footer>
        <button ref={dismiss} autoFocus onClick={close}>
          {result || plan.value?.targets.length === 0 ? 'Close' : 'Cancel'}
        </button>
        {targets.length > 0 && (
          <button className="danger" onClick={() => void end({ ...intent, targets: refsOf(targets) })}>
            {targets.length === 1 ? 'End process' : `End ${plural(targets.length, 'process')}`}
          </button>
        )}
        {survivors.length > 0 && (
          <button
            className="danger"
            onClick={() => void end({ ...intent, mode: 'force', targets: refsOf(survivors) })}
          >
            Force quit
          </button>
        )}
      </footer>
    </Dialog>
  );
}

function titleFor(plan: Plan | undefined, result: Loaded<Ending> | null): string {
  if (result) return result.value ? describeEnding(result.value) : 'Waiting for it to exit…';
  if (!plan) return 'Checking what this would end…';
  const [first] = plan.targets;
  if (!first) return 'Nothing can be ended';
  return plan.targets.length === 1 ? `End ${first.name}?` : `End ${plural(plan.targets.length, 'process')}?`;
}
