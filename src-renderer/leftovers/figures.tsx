import type { ReactElement } from 'react';
import type { Figures } from './cells.ts';

// The columns that leftovers and running agents share.

export function FigureHeadings(): ReactElement {
  return (
    <>
      <th className="number ports">Ports</th>
      <th className="number memory">Memory</th>
      <th className="number cpu">CPU</th>
      <th className="number age">Age</th>
    </>
  );
}

export function FigureCells({ figures }: { figures: Figures }): ReactElement {
  return (
    <>
      <td className="number ports">{figures.ports}</td>
      <td className="number memory">{figures.memory}</td>
      <td className="number cpu">{figures.cpu}</td>
      <td className="number age">{figures.age}</td>
    </>
  );
}
