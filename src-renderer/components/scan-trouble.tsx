import type { ReactNode } from 'react';
import { useStaleness } from '../clock.ts';
import { useStore } from '../store.ts';
import { Notice } from './notice.tsx';

/** For a view that shows no figures of a scan, and yet is only as fresh as the last one. */
export function ScanTrouble(): ReactNode {
  const snapshot = useStore((state) => state.snapshot);
  const isStale = useStaleness(snapshot.scanned_at, snapshot.scan_interval_secs) !== null;
  if (snapshot.error) {
    return (
      <Notice trouble>
        This may be out of date, since the last scan failed: {snapshot.error} Honk keeps trying.
      </Notice>
    );
  }
  return isStale && <Notice>This may be out of date, since a scan is overdue. Choose “Scan now”.</Notice>;
}
