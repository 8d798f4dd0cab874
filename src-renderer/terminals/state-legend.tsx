import type { ReactElement } from 'react';
import {
  STATE_MEANINGS,
  STATE_NAMES,
  statesIn,
  type ShownCounts,
  type ShownState,
} from '../../src-main/contract/terminals/states.ts';

interface Props {
  counts: ShownCounts;
  /** States that a chart shows, though no terminal may be in them now. */
  drawn?: ShownState[];
}

/** Each state that any terminal is in, with what it means. */
export function StateLegend({ counts, drawn }: Props): ReactElement {
  return (
    <ul className="legend small">
      {statesIn(counts, drawn).map((state) => (
        <li key={state}>
          <span className="swatch" style={{ background: `var(--${state})` }} />
          {counts[state]} {STATE_NAMES[state]} <span className="muted">({STATE_MEANINGS[state]})</span>
        </li>
      ))}
    </ul>
  );
}
