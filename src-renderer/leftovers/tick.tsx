import type { ReactElement } from 'react';
import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';
import { processKey } from '../../src-main/contract/processes/process.ts';

/** By process and not by row, so that a copy which joins a row later is not ticked unseen. */
export interface Ticks {
  keys: ReadonlySet<string>;
  set(leftovers: Leftover[], isTicked: boolean): void;
}

interface Props {
  label: string;
  leftovers: Leftover[];
  ticks: Ticks;
}

export function Tick({ label, leftovers, ticks }: Props): ReactElement {
  const count = leftovers.filter((each) => ticks.keys.has(processKey(each))).length;
  const isWhole = count > 0 && count === leftovers.length;
  return (
    <input
      ref={(box) => {
        if (box) box.indeterminate = count > 0 && !isWhole;
      }}
      type="checkbox"
      aria-label={label}
      checked={isWhole}
      disabled={leftovers.length === 0}
      onChange={({ target }) => ticks.set(leftovers, target.checked)}
    />
  );
}
