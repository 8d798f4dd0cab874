import { useCallback, useEffect, useState } from 'react';
import type { Plan, RemedyRequest } from '../../src-main/contract/remedies/plan.ts';
import { stillExiting, survivorsOf } from '../../src-main/contract/remedies/requests.ts';
import type { Result } from '../../src-main/contract/remedies/result.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';
import { useLoaded } from '../hooks.ts';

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
  const first = useLoaded(useCallback(() => request('plan', asked), [asked]));
  const [progress, setProgress] = useState<Progress | null>(null);

  async function apply(plan: Plan): Promise<void> {
    setProgress({ plan, isWorking: true });
    try {
      const result = await request('apply', { plan });
      if (result.revised) setProgress({ plan: result.revised, isFresh: true });
      else setProgress({ plan, result, isFresh: survivorsOf(result).length > 0 });
    } catch (error) {
      setProgress({ plan, error: errorMessage(error) });
    }
  }

  const isFresh = progress?.isFresh;
  useEffect(() => {
    if (!isFresh) return undefined;
    const timer = setTimeout(() => setProgress((now) => ({ ...now, isFresh: false })), READING_MS);
    return () => clearTimeout(timer);
  }, [isFresh]);

  useEffect(() => {
    const survivor = stillExiting(progress?.result?.attempts ?? []).at(0);
    if (!survivor) return undefined;
    // Force quit may have been chosen while the answer was on its way.
    const update = (change: Progress): void =>
      setProgress((now) => (now?.result === progress?.result ? { ...now, ...change } : now));
    const timer = setInterval(async () => {
      try {
        const result = await request('followUp', survivor);
        if (result) update({ result });
      } catch (error) {
        update({ error: errorMessage(error) });
      }
    }, FOLLOW_UP_MS);
    return () => clearInterval(timer);
  }, [progress]);

  const current = progress ?? { plan: first.value, error: first.error };
  return { ...current, apply: (plan) => void apply(plan) };
}
