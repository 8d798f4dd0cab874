import { useState, type ReactElement } from 'react';
import type { DiagnosisRef } from '../../src-main/contract/hung/hung.ts';
import { describeDateTime, plural } from '../../src-main/contract/text/quantities.ts';
import { Listing } from '../components/listing.tsx';
import { Notice } from '../components/notice.tsx';
import { ScanTrouble } from '../components/scan-trouble.tsx';
import { useLatest, useScanned } from '../queries.ts';
import { useStore } from '../store.ts';
import { DiagnosisDialog, DiagnosisLinks } from './diagnoses.tsx';
import { HungRow } from './hung-row.tsx';
import { IgnoredApps } from './ignored-apps.tsx';
import './hung.css';

export function HungApps(): ReactElement {
  const state = useStore(({ snapshot }) => snapshot.hung);
  const episodes = useScanned('hangs', undefined, { revision: state });
  // Not in a row, which goes when its app comes round.
  const [open, setOpen] = useState<DiagnosisRef | null>(null);
  const { value: diagnoses = [], error } = useLatest('diagnoses', undefined, { revision: open });
  const linksFor = (pid: number | null, since: number): ReactElement => (
    <DiagnosisLinks
      diagnoses={diagnoses.filter((each) => each.pid === pid && each.since === since)}
      onOpen={setOpen}
    />
  );
  return (
    <>
      <h1>Hung apps</h1>
      <p className="muted">
        Apps whose windows have stopped responding. Honk never quits an app just for that.
      </p>
      <ScanTrouble />
      {error && <Notice trouble>The saved diagnoses cannot be listed: {error}</Notice>}
      {state && state.coverage !== 'full' && (
        <Notice>
          {state.coverage === 'none' ? `${state.coverage_detail} Honk keeps trying.` : state.coverage_detail}
        </Notice>
      )}
      {state?.coverage !== 'none' && (
        <Listing
          label="Hung now"
          loaded={{ value: state?.hung }}
          empty={[
            'Nothing that Honk can see is hung',
            `It is watching ${plural(state?.watched ?? 0, 'app')}.`,
          ]}
        >
          {(app) => (
            <HungRow key={app.pid} app={app} onDiagnosed={setOpen}>
              {linksFor(app.pid, app.since)}
            </HungRow>
          )}
        </Listing>
      )}
      <IgnoredApps entries={state?.ignoreList ?? []} />
      <h2>Past hangs</h2>
      <Listing
        label="Past hangs"
        loaded={episodes}
        empty={['None in the last 30 days', 'A hang is listed here once it is over.']}
      >
        {(episode, index) => (
          <li key={index}>
            <div className="grow">
              <p>
                <strong>{episode.title}</strong>
              </p>
              <p className="muted">{episode.body}</p>
              {linksFor(episode.pid, episode.time)}
            </div>
            <time className="muted">{describeDateTime(episode.time)}</time>
          </li>
        )}
      </Listing>
      {open && <DiagnosisDialog diagnosis={open} onClose={() => setOpen(null)} />}
    </>
  );
}
