import { useCallback, useState } from 'react';
import type {
  LimitChange,
  LimitPlan,
  LimitResult,
  ReadyLimitPlan,
} from '../../src-main/contract/terminals/limit.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { request } from '../bridge.ts';
import { useLoaded } from '../hooks.ts';

export interface LimitProgress {
  /** Missing while it loads. */
  plan?: LimitPlan;
  isWorking?: boolean;
  result?: LimitResult;
  error?: string;
}

interface Steps {
  ask(change: LimitChange): Promise<void>;
  apply(plan: ReadyLimitPlan): Promise<void>;
}

/** Takes a raise from its plan to its result, and then any other change that the person asks about. */
export function useLimitChange(): LimitProgress & Steps {
  const first = useLoaded(useCallback(() => request('limitPlan', 'raise'), []));
  const [progress, setProgress] = useState<LimitProgress | null>(null);

  async function ask(change: LimitChange): Promise<void> {
    setProgress({});
    try {
      setProgress({ plan: await request('limitPlan', change) });
    } catch (error) {
      setProgress({ error: errorMessage(error) });
    }
  }

  async function apply(plan: ReadyLimitPlan): Promise<void> {
    setProgress({ plan, isWorking: true });
    try {
      const result = await request('limitApply', { change: plan.change, fingerprint: plan.fingerprint });
      setProgress({ plan, result });
    } catch (error) {
      setProgress({ error: errorMessage(error) });
    }
  }

  return { ...(progress ?? { plan: first.value, error: first.error }), ask, apply };
}
