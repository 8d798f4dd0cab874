import type { ReactNode } from 'react';
import { request } from '../bridge.ts';
import { useAction, useLoaded } from '../hooks.ts';

const load = (): Promise<string | null> => request('temporaryCopy');

/** Above every view, since sessions and their hooks would also start from a path that is about to go. */
export function MoveBanner(): ReactNode {
  const { value: temporary } = useLoaded(load);
  const action = useAction();
  if (!temporary) return null;
  return (
    <section className="banner offer" aria-label="Move to Applications">
      <div className="grow">
        <p>
          <strong>{temporary}.</strong> Move it before you install the command or launch it at login. That
          restarts Honk, and replaces any copy in Applications.
        </p>
        {action.error && <p role="alert">{action.error}</p>}
      </div>
      <button onClick={() => action.run(() => request('moveToApplications'))}>Move to Applications</button>
    </section>
  );
}
