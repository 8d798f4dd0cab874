import type { ReactElement, ReactNode } from 'react';
import { describeCause, type DiagnosisRef, type HungApp } from '../../src-main/contract/hung/hung.ts';
import { asShown } from '../../src-main/contract/remedies/requests.ts';
import { describeDuration } from '../../src-main/contract/text/quantities.ts';
import { SECOND_MS } from '../../src-main/contract/units.ts';
import { request } from '../bridge.ts';
import { useNow } from '../clock.ts';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { askAbout } from '../store.ts';
import { ignore, stopIgnoring } from './ignoring.ts';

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
  const isIgnored = app.ignoredBy.length > 0;
  const quit = (): void =>
    askAbout({ remedy: 'end', mode: 'named', targets: [asShown(app)], whileHung: true });
  return (
    <li className="hung-row">
      <div className="grow">
        <p>
          <strong>{app.name}</strong> <span className="muted">PID {app.pid}</span>{' '}
          {isIgnored && <span className="tag">ignored</span>}
        </p>
        {app.title && (
          <p className="cut" title={app.title}>
            Window: “<bdi>{app.title}</bdi>”
          </p>
        )}
        <p className="muted">
          Not responding for {describeDuration((useNow() - app.since) / SECOND_MS)}. {describeCause(app)}
        </p>
        {app.whyNoQuit && <p className="muted">Honk will not quit it, since {app.whyNoQuit}.</p>}
        {isIgnored && <p className="muted">No alerts, since you ignore “{app.ignoredBy.join('” and “')}”.</p>}
        {children}
        {error && <Notice trouble>{error}</Notice>}
      </div>
      <div className="actions">
        {app.cause === 'stopped' && (
          <button className="primary" onClick={() => action.run(() => request('resume', subject))}>
            Resume
          </button>
        )}
        <button
          title="Find out what it is stuck on. This changes nothing."
          onClick={() => !diagnosis.isWorking && diagnosis.run()}
        >
          {diagnosis.isWorking ? 'Diagnosing…' : 'Diagnose'}
        </button>
        {isIgnored ? (
          <button onClick={() => action.run(() => stopIgnoring(app.ignoredBy))}>Stop ignoring</button>
        ) : (
          <button
            title={`No alerts when ${app.name} hangs, until you undo this`}
            onClick={() => action.run(() => ignore(app))}
          >
            Ignore this app
          </button>
        )}
        {!app.whyNoQuit && <button onClick={quit}>Quit…</button>}
      </div>
    </li>
  );
}
