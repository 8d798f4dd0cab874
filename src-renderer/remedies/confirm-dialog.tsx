import { useEffect, useRef, useState, type ReactElement } from 'react';
import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';
import { describeConsent, describeQuestion } from '../../src-main/contract/remedies/plan-wording.ts';
import type { Plan, RemedyRequest } from '../../src-main/contract/remedies/plan.ts';
import { describeQuitResult } from '../../src-main/contract/remedies/quit-wording.ts';
import {
  autoReleasable,
  forcePlan,
  releasedIn,
  stillExiting,
  withoutSessions,
} from '../../src-main/contract/remedies/requests.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { sessionsOf } from '../../src-main/contract/remedies/target.ts';
import { describeForce, describeResult } from '../../src-main/contract/remedies/wording.ts';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/notice.tsx';
import { askAbout, reportOn, useStore } from '../store.ts';
import { AutoCleanOffer, endedProvedServer } from './auto-clean-offer.tsx';
import { AutoReleaseOffer } from './auto-release-offer.tsx';
import { LeftAlone, PlanReport, ResultReport } from './reports.tsx';
import { SessionTicks } from './session-ticks.tsx';
import { useRemedy } from './use-remedy.ts';
import './remedies.css';

const close = (): void => askAbout(null);

export function ConfirmDialog({ asked }: { asked: RemedyRequest }): ReactElement {
  const progress = useRemedy(asked);
  const { plan, isWorking = false, isFresh = false, result, error, apply } = progress;
  const dismiss = useRef<HTMLButtonElement>(null);
  const [spared, setSpared] = useState<string[]>([]);
  const isBusy = isWorking || isFresh;
  useEffect(() => {
    if (!isBusy) dismiss.current?.focus();
  }, [isBusy]);

  const isHeld = isWorking || stillExiting(result?.attempts ?? []).length > 0;
  useEffect(() => useStore.setState({ isDialogHeld: isHeld }), [isHeld]);
  const hasNext = useStore((state) => state.nextQuestion !== null);

  const isOpenQuestion = plan !== undefined && plan.targets.length > 0 && !result && !error;
  const ticked = plan && withoutSessions(plan, spared);
  const sessions = plan?.targets.flatMap(sessionsOf) ?? [];
  const force = plan && result && forcePlan(plan, result);
  const [leftoversBefore, setLeftoversBefore] = useState<Leftover[]>([]);

  function consent(agreed: Plan): void {
    setLeftoversBefore(useStore.getState().snapshot.leftovers?.leftovers ?? []);
    apply(agreed);
  }

  return (
    <Dialog title={titleFor(progress)} onClose={close} isBusy={isBusy}>
      <div className="dialog-body" aria-live="polite" tabIndex={0} role="group" aria-label="Details">
        {hasNext && (
          <Notice>This is about your earlier request. The new one opens when you close this.</Notice>
        )}
        {error && <Notice trouble>{error}</Notice>}
        {result && <ResultReport result={result} whileHung={asked.whileHung} />}
        {result && autoReleasable(result).map((name) => <AutoReleaseOffer key={name} name={name} />)}
        {result && endedProvedServer(result, leftoversBefore) && <AutoCleanOffer />}
        {result &&
          releasedIn(result).map((leaker) => (
            <p key={leaker.pid} className="offer bug-report-offer">
              <span className="grow">If this is a leak, the makers of {leaker.name} can fix it.</span>
              <button onClick={() => reportOn(leaker)}>Copy a bug report…</button>
            </p>
          ))}
        {!result && plan && (
          <PlanReport plan={{ ...plan, frees: ticked?.frees ?? plan.frees }}>
            {sessions.length > 0 && <SessionTicks sessions={sessions} spared={spared} onChange={setSpared} />}
          </PlanReport>
        )}
      </div>
      <LeftAlone skipped={(result ?? plan)?.skipped ?? []} />
      {force && <p className="force">{describeForce(force)}</p>}
      {/* Both buttons stay in place until there is a result, so that no second click can hide it. */}
      <footer>
        {force && (
          <button className="danger apart" disabled={isBusy} onClick={() => apply(force)}>
            Force quit
          </button>
        )}
        <button ref={dismiss} autoFocus disabled={isBusy} onClick={close}>
          {isOpenQuestion || (!plan && !error) ? 'Cancel' : labelToLeave(result)}
        </button>
        {isOpenQuestion && ticked && (
          <button
            className={plan.verb.endsProcesses ? 'danger' : 'primary'}
            disabled={isBusy || ticked.targets.length === 0}
            onClick={() => consent(ticked)}
          >
            {ticked.targets.length > 0 ? describeConsent(ticked) : 'Close sessions'}
          </button>
        )}
      </footer>
    </Dialog>
  );
}

/** An app that quits after this dialog has gone is not reopened. */
function labelToLeave(result: Result | undefined): string {
  return result?.attempts.some(({ outcome }) => outcome === 'waiting') ? 'Stop waiting' : 'Close';
}

function titleFor({ plan, isWorking, result, error }: ReturnType<typeof useRemedy>): string {
  if (result) return plan?.whileHung ? describeQuitResult(result) : describeResult(result);
  if (error) return 'That did not work';
  if (!plan) return 'Checking what this would do…';
  if (!isWorking) return describeQuestion(plan);
  const hasPrompt = plan.targets.some((target) => 'release' in target && target.release.needs_capability);
  return hasPrompt ? 'Waiting for your password…' : 'Working…';
}
