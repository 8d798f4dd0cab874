import { useMutation } from '@tanstack/react-query';
import { errorMessage } from '../src-main/contract/text/display-text.ts';
import { request } from './bridge.ts';
import type { Loaded } from './queries.ts';

interface Action<Argument, Value> extends Loaded<Value> {
  run(argument: Argument): void;
  reset(): void;
  /** Of the latest run. */
  argument?: Argument;
  isWorking: boolean;
  isDone: boolean;
}

/** Runs what a button asks for, and keeps the outcome of the latest run for the view to show. */
export function useAction<Value, Argument = void>(
  work: (argument: Argument) => Promise<Value>,
): Action<Argument, Value> {
  const { mutate, reset, variables, data, error, isPending, isSuccess } = useMutation({ mutationFn: work });
  return {
    run: mutate,
    reset,
    argument: variables,
    value: data,
    error: error ? errorMessage(error) : undefined,
    isWorking: isPending,
    isDone: isSuccess,
  };
}

export function useCopy(): Action<string, void> {
  return useAction((text: string) => request('copy', text));
}
