import { useEffect, useState } from 'react';
import { SECOND_MS } from '../src-main/contract/units.ts';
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
