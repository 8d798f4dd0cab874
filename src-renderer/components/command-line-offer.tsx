import { useState, type ReactNode } from 'react';
import type { CommandLineState } from '../../src-main/contract/app/ipc.ts';
import { request } from '../bridge.ts';
import { useAction, useLoaded } from '../hooks.ts';
import { Notice } from './notice.tsx';

const DECLINED = 'declined the command line';
const load = (): Promise<CommandLineState> => request('commandLine');

/** The packaged app's offer to put `honk` on the PATH. Where it is `dismissible`, it is made until declined. */
export function CommandLineOffer({ dismissible = false }: { dismissible?: boolean }): ReactNode {
  const { value: state } = useLoaded(load);
  const [declined, setDeclined] = useState(() => dismissible && localStorage.getItem(DECLINED) !== null);
  const [result, setResult] = useState<string>();
  const action = useAction();
  const decline = (): void => {
    localStorage.setItem(DECLINED, 'yes');
    setDeclined(true);
  };
  if (result) return <Notice>{result}</Notice>;
  if (state !== 'missing' || declined) return null;
  return (
    <div className="notice offer">
      <p className="grow">
        {action.error ?? (
          <>
            Use Honk from a terminal too. This puts <code>honk</code> in <code>~/.local/bin</code>, and needs
            no Node.
          </>
        )}
      </p>
      <button
        type="button"
        onClick={() => action.run(async () => setResult(await request('installCommandLine')))}
      >
        Install command
      </button>
      {dismissible && <button onClick={decline}>Not now</button>}
    </div>
  );
}
