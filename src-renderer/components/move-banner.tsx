import type { ReactNode } from 'react';
import { request } from '../bridge.ts';
import { useOnce } from '../queries.ts';
import { useAction } from '../use-action.ts';

/** Above every view, since sessions and their hooks would also start from a path that is about to go. */
export function MoveBanner(): ReactNode {
  const { value: temporary } = useOnce('temporaryCopy');
  const move = useAction(() => request('moveToApplications'));
  if (!temporary) return null;
  return (
    <section className="banner offer" aria-label="Move to Applications">
      <div className="grow">
        <p>
          <strong>{temporary}.</strong> Move it before you install the command or launch it at login. That
          restarts Honk, and replaces any copy in Applications.
        </p>
        {move.error && <p role="alert">{move.error}</p>}
      </div>
      <button onClick={() => move.run()}>Move to Applications</button>
    </section>
  );
}
