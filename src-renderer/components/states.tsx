import type { ReactElement } from 'react';

/** In the order in which the chart stacks them, with trouble on top. */
export const SERIES = ['unattributed', 'active', 'idle', 'orphaned', 'leaked'] as const;
export type Series = (typeof SERIES)[number];

type Counted = Series | 'kept';

const MEANINGS: Record<Counted, string> = {
  unattributed: 'Held by a process that Honk may not read',
  active: 'In use',
  idle: 'Only a shell that nobody has touched for a while',
  orphaned: 'Has processes, but nobody can reach them',
  leaked: 'Held open with no process using it',
  kept: 'No leak: Honk had to leave it open when it freed the others',
};

export function StateLegend({ counts }: { counts: Partial<Record<Counted, number>> }): ReactElement {
  return (
    <ul className="legend small">
      {[...SERIES, 'kept' as const]
        .filter((series) => series in counts)
        .map((series) => (
          <li key={series} title={MEANINGS[series]}>
            <span className="swatch" style={{ background: `var(--${series})` }} />
            {counts[series]} {series}
          </li>
        ))}
    </ul>
  );
}
