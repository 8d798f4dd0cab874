import { useEffect, useState } from 'react';
import { errorMessage } from '../src-main/contract/text/display-text.ts';
import { SECOND_MS } from '../src-main/contract/units.ts';
import { poll } from './poll.ts';
import { useStore } from './store.ts';

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** By the clock, since a snooze may end long before the next scan. */
export function useIsSnoozed(): (key: string) => boolean {
  const snoozed = useStore((state) => state.snapshot.snoozed);
  const now = useNow();
  return (key) => (snoozed[key] ?? 0) > now;
}

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Loads again when `load` or `revision` changes, and keeps the last value on screen meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, revision?: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let current = true;
    load().then(
      (value) => {
        if (current) setLoaded({ value });
      },
      (error: unknown) => {
        if (current) setLoaded({ error: errorMessage(error) });
      },
    );
    return () => {
      current = false;
    };
  }, [load, revision]);
  return loaded;
}

/** Loads once `load` has stayed the same for a moment. Until that answers, the last answer `isStale`. */
export function useSettled<Value>(
  load: () => Promise<Value>,
  settleMs: number,
): Loaded<Value> & { isStale: boolean } {
  const [{ from, ...loaded }, setLoaded] = useState<Loaded<Value> & { from?: unknown }>({});
  useEffect(() => {
    let current = true;
    const keep = (answer: Loaded<Value>): void => {
      if (current) setLoaded({ ...answer, from: load });
    };
    const timer = setTimeout(() => {
      load().then(
        (value) => keep({ value }),
        (error: unknown) => keep({ error: errorMessage(error) }),
      );
    }, settleMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [load, settleMs]);
  return { ...loaded, isStale: from !== load };
}

/** Loads again and again while the page is visible. A failure leaves the last value beside its error. */
export function usePolled<Value>(load: () => Promise<Value>, intervalMs: number): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    const loadOnce = (): Promise<void> =>
      load().then(
        (value) => setLoaded({ value }),
        (error: unknown) => setLoaded(({ value }) => ({ value, error: errorMessage(error) })),
      );
    return poll(loadOnce, intervalMs);
  }, [load, intervalMs]);
  return loaded;
}

/** Loads again after each scan. */
export function useScanned<Value>(load: () => Promise<Value>): Loaded<Value> {
  const scannedAt = useStore((state) => state.snapshot.scanned_at);
  return useLoaded(load, scannedAt);
}

interface Action {
  run(work: () => Promise<unknown>): void;
  done?: boolean;
  error?: string;
}

/** Runs what a button asks for, and keeps its failure for the view to show. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({});
  const run: Action['run'] = (work) => {
    setState({});
    work().then(
      () => setState({ done: true }),
      (error: unknown) => setState({ error: errorMessage(error) }),
    );
  };
  return { ...state, run };
}
