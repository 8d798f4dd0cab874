import { useState, type ReactNode } from 'react';
import { request } from '../bridge.ts';
import { useAction, useOnce } from '../queries.ts';
import { Notice } from './notice.tsx';

const DECLINED = 'declined the command line';

/** The packaged app's offer to put `honk` on the PATH. Where it is `dismissible`, it is made until declined. */
export function CommandLineOffer({ dismissible = false }: { dismissible?: boolean }): ReactNode {
  const { value: state } = useOnce('commandLine');
  const [declined, setDeclined] = useState(() => dismissible && localStorage.getItem(DECLINED) !== null);
  const install = useAction(() => request('installCommandLine'));
  const decline = (): void => {
    localStorage.setItem(DECLINED, 'yes');
    setDeclined(true);
  };
  if (install.value) return <Notice>{install.value}</Notice>;
  if (state !== 'missing' || declined) return null;
  return (
    <div className="notice offer">
      <p className="grow">
        {install.error ?? (
          <>
            Use Honk from a terminal too. This puts <code>honk</code> in <code>~/.local/bin</code>, and needs
            no Node.
          </>
        )}
      </p>
      <button type="button" onClick={() => install.run()}>
        Install command
      </button>
      {dismissible && <button onClick={decline}>Not now</button>}
    </div>
  );
}
