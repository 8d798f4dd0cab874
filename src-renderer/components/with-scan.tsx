import type { ReactElement, ReactNode } from 'react';
import { describeBrokenSettings } from '../../src-main/contract/monitor/snapshot.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { useStaleness } from '../clock.ts';
import { useStore } from '../store.ts';
import { Empty, Notice } from './notice.tsx';

interface Props {
  loading: string;
  /** Null until a scan has worked. */
  children: ReactNode;
}

export function WithUsage({ children }: { children: (usage: Usage) => ReactNode }): ReactElement {
  const usage = useStore((state) => state.snapshot.usage);
  return <WithScan loading="Counting terminals…">{usage && children(usage)}</WithScan>;
}

/** Shows a view of the latest scan, with its loading, stale and error states. */
export function WithScan({ loading, children }: Props): ReactElement {
  const snapshot = useStore((state) => state.snapshot);
  const { error, warnings } = snapshot;
  const brokenSettings = describeBrokenSettings(snapshot);
  return (
    <>
      {error ? (
        <Notice trouble>
          The last scan failed: {error} Honk keeps trying{children && ', and shows the last scan that worked'}
          .
        </Notice>
      ) : (
        <StaleNotice />
      )}
      {brokenSettings && <Notice trouble>{brokenSettings}</Notice>}
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      {children ?? (!error && <Empty title={loading} />)}
    </>
  );
}

function StaleNotice(): ReactNode {
  const { scanned_at: scannedAt, scan_interval_secs: interval } = useStore((state) => state.snapshot);
  const staleness = useStaleness(scannedAt, interval);
  return staleness && <Notice>{staleness} Choose “Scan now” to refresh them.</Notice>;
}
