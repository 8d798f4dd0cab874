import { useEffect, useState } from 'react';
import { errorMessage } from '../src-main/contract/display-text.ts';

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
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
      (value) => current && setLoaded({ value }),
      (error: unknown) => current && setLoaded({ error: errorMessage(error) }),
    );
    return () => void (current = false);
  }, [load, revision]);
  return loaded;
}
