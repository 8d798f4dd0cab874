import { useState, type ReactElement } from 'react';
import { YAxis } from 'recharts';
import { totalsOf } from '../../src-main/contract/leftovers/folding.ts';
import type { Leftovers } from '../../src-main/contract/leftovers/leftovers.ts';
import { RANGES } from '../../src-main/contract/terminals/history.ts';
import { describeBytes } from '../../src-main/contract/text/quantities.ts';
import { GapKey, RangeTabs, TimeChart } from '../components/time-chart.tsx';
import { useScanned } from '../queries.ts';
import { scaleFor, splitAtGaps } from './memory-history.ts';

const LAYERS = [
  { field: 'agents_bytes', name: 'running agents', colour: 'var(--active)', list: 'agents' } as const,
  { field: 'leftovers_bytes', name: 'leftovers', colour: 'var(--orphaned)', list: 'leftovers' } as const,
];

export function MemoryChart({ now }: { now: Leftovers }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: points, error } = useScanned('memoryChart', span);
  const history = points && splitAtGaps(points);
  const scale = scaleFor(history?.samples ?? []);
  return (
    <section className="panel" aria-label="Memory chart">
      <header>
        <h2>Memory of agents and leftovers</h2>
        <RangeTabs span={span} onChange={setSpan} />
      </header>
      <TimeChart
        title="Memory of agents and leftovers over time"
        history={history}
        error={error}
        layers={LAYERS}
        describeValue={describeAmount}
      >
        <YAxis width={58} domain={[0, Math.max(...scale)]} ticks={scale} tickFormatter={describeAmount} />
      </TimeChart>
      <div className="legends">
        <ul className="legend small">
          {LAYERS.map(({ name, colour, list }) => (
            <li key={name}>
              <span className="swatch" style={{ background: colour }} />
              {name}: {describeAmount(totalsOf(now[list]).memoryBytes)} now
            </li>
          ))}
          <GapKey gaps={history?.gaps ?? []} />
        </ul>
        <p className="muted small">This computer has {describeBytes(now.total_memory_bytes)}</p>
      </div>
    </section>
  );
}

function describeAmount(bytes: number): string {
  return bytes === 0 ? '0 MB' : describeBytes(bytes);
}
