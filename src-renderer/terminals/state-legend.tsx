import type { ReactElement } from 'react';
import {
  STATE_MEANINGS,
  STATE_NAMES,
  statesIn,
  type ShownCounts,
} from '../../src-main/contract/terminals/states.ts';

/** Each state that any terminal is in, with what it means. */
export function StateLegend({ counts }: { counts: ShownCounts }): ReactElement {
  return (
    <ul className="legend small">
      {statesIn(counts).map((state) => (
        <li key={state}>
          <span className="swatch" style={{ background: `var(--${state})` }} />
          {counts[state]} {STATE_NAMES[state]} <span className="muted">({STATE_MEANINGS[state]})</span>
        </li>
      ))}
    </ul>
  );
}
