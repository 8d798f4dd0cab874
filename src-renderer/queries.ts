import { keepPreviousData, notifyManager, QueryClient, useMutation, useQuery } from '@tanstack/react-query';
import type { QueryExecuteOptions, UseQueryOptions } from '@tanstack/react-query';
import { useId, useState } from 'react';
import type { RequestName, RequestOf, ResponseOf } from '../src-main/contract/app/ipc.ts';
import { errorMessage } from '../src-main/contract/text/display-text.ts';
import { request, type Arguments } from './bridge.ts';
import { useStore } from './store.ts';

// The default is a timer, and a double click could fall between a button's work beginning and its being disabled.
notifyManager.setScheduler(queueMicrotask);

/** Requests go to the main process and not over a network, so being offline stops none and retrying at once mends none. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});

/** A poll is followed by a pause this many times as long, so that a slow one cannot keep a core busy. */
const REST_FACTOR = 4;

/** A read that failed is tried again, so that its notice goes soon after its cause has. */
const RETRY_MS = 2000;

/** Of the latest request of each name. */
const durationsMs = new Map<RequestName, number>();

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

interface Reading<Value> extends Loaded<Value> {
  /** The value and the error are of an earlier request, or there are none yet. */
  isStale: boolean;
  loadedAt: number;
}

type Query<Value> = UseQueryOptions<Value> & QueryExecuteOptions<Value>;

export function queryOf<Name extends RequestName>(
  name: Name,
  argument?: RequestOf<Name>,
): Query<ResponseOf<Name>> {
  return { queryKey: [name, argument], queryFn: () => timedRequest(name, argument) };
}

/** The options that repeat a query while the page is visible. A failure leaves the last value beside its error. */
export function polling(
  name: RequestName,
  intervalMs: number,
): { refetchInterval(): number; refetchOnWindowFocus: true } {
  return {
    refetchInterval: () => Math.max(intervalMs, (durationsMs.get(name) ?? 0) * REST_FACTOR),
    refetchOnWindowFocus: true,
  };
}

export function useReading<Value>(query: UseQueryOptions<Value>): Reading<Value> {
  const { data, dataUpdatedAt, error, isPending, isPlaceholderData } = useQuery(query);
  const isStale = isPending || isPlaceholderData;
  // A query without a value forgets its error while it tries again, which would make a notice flicker.
  const [lastError, setLastError] = useState(error);
  if (!isStale && error !== lastError) setLastError(error);
  return {
    value: isStale && lastError ? undefined : data,
    error: lastError ? errorMessage(lastError) : undefined,
    isStale,
    loadedAt: dataUpdatedAt,
  };
}

/** Asks once for this component alone, and never again, so that what a person confirms is what they have read. */
export function useOnce<Name extends RequestName>(
  name: Name,
  ...[argument]: Arguments<Name>
): Loaded<ResponseOf<Name>> {
  const queryKey = [name, argument, useId()];
  return useReading({ ...queryOf(name, argument), queryKey, staleTime: 'static' });
}

interface Reloading {
  /** A change of this asks again, as one of the argument does. */
  revision?: unknown;
  /** How long both must stay the same before it asks. */
  settleMs?: number;
  enabled?: boolean;
}

/** Keeps the last answer on screen until the next one comes. */
export function useLatest<Name extends RequestName>(
  name: Name,
  argument: RequestOf<Name>,
  { revision, settleMs, enabled = true }: Reloading,
): Reading<ResponseOf<Name>> {
  const reading = useReading({
    queryKey: [name, argument, revision],
    async queryFn({ signal }) {
      if (settleMs) await new Promise((resolve) => setTimeout(resolve, settleMs));
      signal.throwIfAborted();
      return timedRequest(name, argument);
    },
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.error ? polling(name, RETRY_MS).refetchInterval() : false),
    enabled,
  });
  return enabled ? reading : { isStale: true, loadedAt: 0 };
}

/** Asks again after each scan. */
export function useScanned<Name extends RequestName>(
  name: Name,
  argument: RequestOf<Name>,
  options: Reloading = {},
): Loaded<ResponseOf<Name>> {
  const scannedAt = useStore((state) => state.snapshot.scanned_at);
  return useLatest(name, argument, { ...options, revision: [scannedAt, options.revision] });
}

export function usePolled<Name extends RequestName>(
  name: Name,
  argument: RequestOf<Name>,
  intervalMs: number,
): Reading<ResponseOf<Name>> {
  return useReading({ ...queryOf(name, argument), ...polling(name, intervalMs) });
}

/** Resolves to the value after a read that began no earlier than this call. If that fails, to the last one. */
export async function refresh<Value>(query: Query<Value>): Promise<Value | undefined> {
  // The view shows a failure.
  const read = (): Promise<Value | undefined> =>
    queryClient.query(query).catch(() => queryClient.getQueryData<Value>(query.queryKey));
  // The first only joins the read that is under way, which may have missed what the caller has done.
  if (queryClient.isFetching({ queryKey: query.queryKey }) > 0) await read();
  return read();
}

async function timedRequest<Name extends RequestName>(
  name: Name,
  argument?: RequestOf<Name>,
): Promise<ResponseOf<Name>> {
  const began = performance.now();
  try {
    return await request(name, ...([argument] as Arguments<Name>));
  } finally {
    durationsMs.set(name, performance.now() - began);
  }
}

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
