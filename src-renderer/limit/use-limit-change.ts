import type {
  LimitChange,
  LimitPlan,
  LimitResult,
  ReadyLimitPlan,
} from '../../src-main/contract/terminals/limit.ts';
import { request } from '../bridge.ts';
import { useAction, useOnce } from '../queries.ts';

export interface LimitProgress {
  /** Missing while it loads. */
  plan?: LimitPlan;
  isWorking?: boolean;
  result?: LimitResult;
  error?: string;
}

interface Steps {
  ask(change: LimitChange): void;
  apply(plan: ReadyLimitPlan): void;
}

/** Takes a raise from its plan to its result, and then any other change that the person asks about. */
export function useLimitChange(): LimitProgress & Steps {
  const raise = useOnce('limitPlan', 'raise');
  const asking = useAction((change: LimitChange) => request('limitPlan', change));
  const applying = useAction(({ change, fingerprint }: ReadyLimitPlan) =>
    request('limitApply', { change, fingerprint }),
  );
  const planned = asking.argument ? asking : raise;

  function ask(change: LimitChange): void {
    applying.reset();
    asking.run(change);
  }

  return {
    plan: applying.error ? undefined : planned.value,
    isWorking: applying.isWorking,
    result: applying.value,
    error: applying.error ?? planned.error,
    ask,
    apply: applying.run,
  };
}
