import type { ReactElement, ReactNode } from 'react';
import { describeBrokenSettings } from '../../src-main/contract/monitor/wording.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { describeDuration } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { useNow } from '../hooks.ts';
import { useStore } from '../store.ts';
import { Empty, Notice } from './notice.tsx';

/** Allowed on top of two intervals, so that a scan which is only slow raises no notice. */
const SLOW_SCAN_SECS = 5;

/** Shows a view of the latest scan, with its loading, stale and error states. */
export function WithUsage({ children }: { children: (usage: Usage) => ReactNode }): ReactElement {
  const snapshot = useStore((state) => state.snapshot);
  const { usage, error, warnings } = snapshot;
  const brokenSettings = describeBrokenSettings(snapshot);
  return (
    <>
      {error ? (
        <Notice trouble>
          The last scan failed: {error} Honk keeps trying{usage && ', and shows the last scan that worked'}.
        </Notice>
      ) : (
        <StaleNotice />
      )}
      {brokenSettings && <Notice trouble>{brokenSettings}</Notice>}
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      {usage ? children(usage) : !error && <Empty title="Counting terminals…" />}
    </>
  );
}

function StaleNotice(): ReactNode {
  const { scanned_at: scannedAt, scan_interval_secs: interval } = useStore((state) => state.snapshot);
  const ageSecs = (useNow() - (scannedAt ?? Infinity)) / SECOND_MS;
  if (ageSecs <= 2 * interval + SLOW_SCAN_SECS) return null;
  return (
    <Notice>These figures are {describeDuration(ageSecs)} old. Choose “Scan now” to refresh them.</Notice>
  );
}
