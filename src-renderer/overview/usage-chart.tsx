import type { ReactElement } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Sample } from '../../src-main/contract/snapshot.ts';
import type { Usage } from '../../src-main/contract/usage.ts';
import { request } from '../bridge.ts';
import { Empty } from '../components/notice.tsx';
import { SERIES, StateLegend } from '../components/states.tsx';
import { useLoaded } from '../hooks.ts';
import { useStore } from '../store.ts';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;

const loadSamples = (): Promise<Sample[]> => request('samples');
const clock = (time: number): string => new Date(time).toLocaleTimeString([], { hour12: false });

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const { value: samples = [], error } = useLoaded(
    loadSamples,
    useStore((state) => state.snapshot.scanned_at),
  );
  const { max } = usage.pool;
  const peak = Math.max(
    ...samples.map((sample) => SERIES.reduce((total, series) => total + sample[series], 0)),
  );
  const showsLimit = peak >= max * SHOW_LIMIT_FROM;
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>Terminals in use</h2>
        {!showsLimit && <span className="muted">far below the limit of {max.toLocaleString('en-US')}</span>}
      </header>
      <div className="chart">
        {samples.length < 2 ? (
          <Empty title={error ?? 'The chart begins with the next scan.'} />
        ) : (
          <AreaChart responsive width="100%" height="100%" data={samples} margin={{ top: 16, right: 12 }}>
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis dataKey="time" type="number" domain={['dataMin', 'dataMax']} tickFormatter={clock} />
            <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? max : 'auto']} />
            <Tooltip labelFormatter={(time) => clock(Number(time))} isAnimationActive={false} />
            {showsLimit && (
              <ReferenceLine
                y={max}
                stroke="var(--muted)"
                strokeDasharray="4 4"
                label={{ value: `limit ${max}`, position: 'insideBottomRight' }}
              />
            )}
            {SERIES.map((series) => (
              <Area
                key={series}
                dataKey={series}
                stackId="pool"
                type="stepAfter"
                stroke="none"
                fill={`var(--${series})`}
                fillOpacity={0.85}
                activeDot={false}
                isAnimationActive={false}
              />
            ))}
          </AreaChart>
        )}
      </div>
      <StateLegend counts={{ ...usage.states, unattributed: usage.unattributed_ptys }} />
    </section>
  );
}
