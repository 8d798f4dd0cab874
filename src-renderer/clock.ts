import { useEffect, useState } from 'react';
import { describeDuration } from '../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../src-main/contract/units.ts';

/** Allowed on top of two intervals, so that a scan which is only slow raises no notice. */
const SLOW_SCAN_SECS = 5;

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Says how old the figures are, once a scan is overdue. */
export function useStaleness(scannedAt: number | null, intervalSecs: number): string | null {
  const ageSecs = (useNow() - (scannedAt ?? Infinity)) / SECOND_MS;
  return ageSecs > 2 * intervalSecs + SLOW_SCAN_SECS
    ? `These figures are ${describeDuration(ageSecs)} old.`
    : null;
}
