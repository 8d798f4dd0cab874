import { useEffect, useId, useState } from 'react';
import type { ProcessRef } from '../../src-main/contract/processes/process.ts';
import type { Plan, RemedyRequest } from '../../src-main/contract/remedies/plan.ts';
import { stillExiting, survivorsOf } from '../../src-main/contract/remedies/requests.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { request } from '../bridge.ts';
import { useAction, useOnce, useReading, type Loaded } from '../queries.ts';

/** Often enough that nobody forces a process that has just gone. */
const FOLLOW_UP_MS = 500;
/** Time to notice that the dialog has changed, before an impatient click can answer it. */
const READING_MS = 1000;

interface Progress {
  /** Missing until the first plan has loaded. */
  plan?: Plan;
  isWorking?: boolean;
  /** It has just come to a new question, which is not to be answered yet. */
  isFresh?: boolean;
  result?: Result;
  error?: string;
}

/** Takes a request from its plan, through a second question if things change, to its final result. */
export function useRemedy(asked: RemedyRequest): Progress & { apply(plan: Plan): void } {
  const first = useOnce('plan', asked);
  const applying = useAction((plan: Plan) => request('apply', { plan }));
  const answer = applying.value;
  const followUp = useFollowUp(answer?.revised ? undefined : answer);

  const [read, setRead] = useState<Result>();
  const asksAgain = answer !== undefined && (answer.revised !== undefined || survivorsOf(answer).length > 0);
  useEffect(() => {
    const timer = setTimeout(() => setRead(answer), READING_MS);
    return () => clearTimeout(timer);
  }, [answer]);

  return {
    plan: answer?.revised ?? applying.argument ?? first.value,
    isWorking: applying.isWorking,
    isFresh: asksAgain && read !== answer,
    result: followUp.value,
    error: first.error ?? applying.error ?? followUp.error,
    apply: applying.run,
  };
}

/** The result as it now stands. It asks after the processes that have not exited, until none is left. */
function useFollowUp(applied: Result | undefined): Loaded<Result> {
  const firstExiting = (result = applied): ProcessRef | undefined =>
    stillExiting(result?.attempts ?? []).at(0);
  const { value = applied, error } = useReading<Result | undefined>({
    // With the result in the key, a late answer cannot replace that of a Force quit.
    queryKey: ['followUp', applied, useId()],
    async queryFn({ client, queryKey }) {
      const last = client.getQueryData<Result>(queryKey) ?? applied;
      const exiting = firstExiting(last);
      return (exiting && (await request('followUp', exiting))) ?? last;
    },
    initialData: applied,
    staleTime: Infinity,
    enabled: ({ state }) => firstExiting(state.data) !== undefined,
    refetchInterval: FOLLOW_UP_MS,
    // An app is reopened only once it is seen to have quit.
    refetchIntervalInBackground: true,
  });
  return applied ? { value, error } : {};
}
