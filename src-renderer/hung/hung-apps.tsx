import { useState, type ReactElement } from 'react';
import { describeCause, type HungApp } from '../../src-main/contract/hung/hung.ts';
import type { Activity } from '../../src-main/contract/monitor/history.ts';
import { asShown } from '../../src-main/contract/remedies/requests.ts';
import { describeDuration, plural } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { ActivityRow } from '../components/activity-row.tsx';
import { Listing } from '../components/listing.tsx';
import { Notice } from '../components/notice.tsx';
import { useAction, useLoaded, useNow } from '../hooks.ts';
import { askAbout, useStore } from '../store.ts';

const loadEpisodes = (): Promise<Activity[]> => request('hangs');

export function HungApps(): ReactElement {
  const state = useStore(({ snapshot }) => snapshot.hung);
  const episodes = useLoaded(loadEpisodes, state);
  return (
    <>
      <h1>Hung apps</h1>
      {state && state.coverage !== 'full' && (
        <Notice>
          {state.coverage === 'none'
            ? `Unavailable. ${state.coverage_detail} Honk keeps trying.`
            : state.coverage_detail}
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
          {(app) => <HungRow key={app.pid} app={app} />}
        </Listing>
      )}
      <h2>Past episodes</h2>
      <Listing
        label="Past episodes"
        loaded={episodes}
        empty={['None in the last 30 days', 'A hang is listed here once it is over.']}
      >
        {(episode, index) => <ActivityRow key={index} item={episode} />}
      </Listing>
    </>
  );
}

function HungRow({ app }: { app: HungApp }): ReactElement {
  const action = useAction();
  const [report, setReport] = useState<string>();
  const subject = { pid: app.pid, start_id: app.start_id };
  const diagnose = async (): Promise<void> => setReport(await request('diagnose', subject));
  return (
    <li>
      <div className="grow">
        <p>
          <strong>{app.name}</strong> <span className="muted">PID {app.pid}</span>{' '}
          {app.ignored && <span className="tag">ignored</span>}
        </p>
        <p className="muted">
          Not responding for {describeDuration((useNow() - app.since) / SECOND_MS)}. {describeCause(app)}
        </p>
        {report && (
          <output>
            Saved <code>{report}</code>
          </output>
        )}
        {action.error && <Notice trouble>{action.error}</Notice>}
      </div>
      {app.cause === 'stopped' && (
        <button className="primary" onClick={() => action.run(() => request('resume', subject))}>
          Resume
        </button>
      )}
      <button onClick={() => action.run(diagnose)}>Diagnose</button>
      {!app.ignored && <button onClick={() => action.run(() => ignore(app))}>Ignore</button>}
      <button
        onClick={() => askAbout({ remedy: 'end', mode: 'named', targets: [asShown(app)], whileHung: true })}
      >
        Quit…
      </button>
    </li>
  );
}

async function ignore({ bundle_id: bundleId, name }: HungApp): Promise<void> {
  const literal = (bundleId ?? name).replace(/[*?[\]{}\\]/g, '\\$&');
  await request('saveSettings', [{ table: 'hung', key: 'ignore', from: [], to: [literal] }]);
}
