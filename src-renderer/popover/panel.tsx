import { useState, type ReactElement } from 'react';
import type { Glance, PopoverRequest } from '../../src-main/contract/app/popover.ts';
import { PAUSE_CAPTION, pauseButtonLabel } from '../../src-main/contract/monitor/pause.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { useStaleness } from '../clock.ts';
import { Notice } from '../components/notice.tsx';
import { Agents } from './agents.tsx';
import { Attention } from './attention.tsx';
import { request } from './bridge.ts';
import { PoolSummary } from './pool-summary.tsx';

export function Panel({ glance }: { glance: Glance }): ReactElement {
  const { pool, pause, scanError } = glance;
  const staleness = useStaleness(glance.scannedAt, glance.scanIntervalSecs);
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
      {scanError && (
        <Notice trouble>
          The last scan failed: {scanError} Honk keeps trying{pool && ', and shows the last scan that worked'}
          .
        </Notice>
      )}
      {!scanError && staleness && <Notice>{staleness} Honk is waiting for a scan.</Notice>}
      {glance.troubles.map((trouble) => (
        <p key={trouble} className="notice trouble" role="status">
          {trouble}
        </p>
      ))}
      {glance.sections.map((section) => (
        <Attention key={section.title} section={section} open={open} />
      ))}
      <Agents agents={glance.agents} onOpen={() => open({ view: 'leftovers' })} />
      {pause && (
        <Notice>
          <strong>{pause.until}.</strong> {pause.holds}.
        </Notice>
      )}
      {failure && <Notice trouble>{failure}</Notice>}
      <div className="foot">
        <button title={PAUSE_CAPTION} onClick={() => attempt(request('pause', !pause))}>
          {pauseButtonLabel(pause !== null)}
        </button>
        <button onClick={() => open({ view: 'overview' })}>Open dashboard</button>
      </div>
    </main>
  );
}
