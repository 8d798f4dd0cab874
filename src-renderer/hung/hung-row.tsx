import type { ReactElement, ReactNode } from 'react';
import { describeCause, type DiagnosisRef, type HungApp } from '../../src-main/contract/hung/hung.ts';
import { asShown } from '../../src-main/contract/remedies/requests.ts';
import { errorMessage } from '../../src-main/contract/text/display-text.ts';
import { describeDuration } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { useNow } from '../clock.ts';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { askAbout } from '../store.ts';

interface Props {
  app: HungApp;
  onDiagnosed(diagnosis: DiagnosisRef): void;
  /** Its diagnoses so far. */
  children: ReactNode;
}

export function HungRow({ app, onDiagnosed, children }: Props): ReactElement {
  const subject = { pid: app.pid, start_id: app.start_id };
  const action = useAction((work: () => Promise<unknown>) => work());
  const diagnosis = useAction(() => request('diagnose', subject).then(onDiagnosed));
  const error = diagnosis.error ?? action.error;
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
        {children}
        {error && <Notice trouble>{error}</Notice>}
      </div>
      {app.cause === 'stopped' && (
        <button className="primary" onClick={() => action.run(() => request('resume', subject))}>
          Resume
        </button>
      )}
      <button onClick={() => !diagnosis.isWorking && diagnosis.run()}>
        {diagnosis.isWorking ? 'Diagnosing…' : 'Diagnose'}
      </button>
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
  try {
    await request('saveSettings', [{ table: 'hung', key: 'ignore', from: [], to: [literal] }]);
  } catch (error) {
    throw new Error(`It was not ignored, since the settings could not be saved: ${errorMessage(error)}`, {
      cause: error,
    });
  }
}
