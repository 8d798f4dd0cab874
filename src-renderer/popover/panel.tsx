import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import type { Glance, PopoverRequest } from '../../src-main/contract/app/popover.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { describeDuration } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { Attention } from './attention.tsx';
import { request } from './bridge.ts';
import { PoolSummary } from './pool-summary.tsx';

/** Allowed on top of two intervals, so that a scan which is only slow raises no notice. */
const SLOW_SCAN_SECS = 5;

export function Panel({ glance }: { glance: Glance }): ReactElement {
  const { pool, pause, scanError } = glance;
  const [failure, setFailure] = useState<string | null>(null);
  const report = (error: unknown): void => setFailure(errorMessage(error));
  function attempt(work: Promise<void>): void {
    setFailure(null);
    work.catch(report);
  }
  const open = (place: PopoverRequest<'openDashboard'>): void => attempt(request('openDashboard', place));

  return (
    <main>
      <PoolSummary glance={glance} />
      {scanError ? (
        <p className="note trouble" role="alert">
          The last scan failed: {scanError} Honk keeps trying{pool && ', and shows the last scan that worked'}
          .
        </p>
      ) : (
        <StaleNote glance={glance} />
      )}
      {glance.troubles.map((trouble) => (
        <p key={trouble} className="note trouble" role="status">
          {trouble}
        </p>
      ))}
      {glance.sections.map((section) => (
        <Attention key={section.title} section={section} open={open} />
      ))}
      {pause && (
        <p className="note" role="status">
          <strong>{pause.until}.</strong> {pause.holds}.
        </p>
      )}
      {failure && (
        <p className="note trouble" role="alert">
          {failure}
        </p>
      )}
      <div className="foot">
        <button onClick={() => attempt(request('pause', !pause))}>
          {pause ? 'Resume alerts' : 'Pause for an hour'}
        </button>
        <button onClick={() => open({ view: 'overview' })}>Open dashboard</button>
      </div>
    </main>
  );
}

function StaleNote({ glance: { scannedAt, scanIntervalSecs } }: { glance: Glance }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND_MS);
    return () => clearInterval(timer);
  }, []);
  const ageSecs = (now - (scannedAt ?? Infinity)) / SECOND_MS;
  if (ageSecs <= 2 * scanIntervalSecs + SLOW_SCAN_SECS) return null;
  return (
    <p className="note" role="status">
      These figures are {describeDuration(ageSecs)} old. Honk is waiting for a scan.
    </p>
  );
}
