import type { ReactNode } from 'react';
import { Problem } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { stopIgnoring } from './ignoring.ts';

/** An ignored app has a row only while it is hung, so this is where Ignore is undone afterwards. */
export function IgnoredApps({ entries }: { entries: string[] }): ReactNode {
  const action = useAction(stopIgnoring);
  if (entries.length === 0) return null;
  return (
    <>
      <h2>Ignored apps</h2>
      <section className="panel" aria-label="Ignored apps">
        <p className="muted">Honk sends no alert when one of these hangs.</p>
        <ul className="rows">
          {[...new Set(entries)].map((entry) => (
            <li key={entry}>
              <span className="grow">{entry}</span>
              <button onClick={() => action.run([entry])}>Stop ignoring</button>
            </li>
          ))}
        </ul>
        <Problem text={action.error} />
      </section>
    </>
  );
}
