import { useCallback, useState, type ReactElement } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Usage } from '../../src-main/contract/leaks/usage.ts';
import { RANGES, totalOf, type Chart, type Sample } from '../../src-main/contract/monitor/history.ts';
import { request } from '../bridge.ts';
import { Empty } from '../components/notice.tsx';
import { SERIES, StateLegend } from '../components/states.tsx';
import { useScanned } from '../hooks.ts';
import { useStore } from '../store.ts';

/** Below this share of the limit, drawing the limit to scale would flatten the usage. */
const SHOW_LIMIT_FROM = 0.1;
const MINUTE = 60_000;
/** Any shorter, and every tick would show the same time. */
const SHORTEST_SPAN = 4000;

export function UsageChart({ usage }: { usage: Usage }): ReactElement {
  const [span, setSpan] = useState<number>(RANGES['1 hour']);
  const { value: chart, error } = useScanned(useCallback(() => request('chart', span), [span]));
  return (
    <section className="panel" aria-label="Usage chart">
      <header>
        <h2>Terminals in use</h2>
        <div className="ranges" role="group" aria-label="Range">
          {Object.entries(RANGES).map(([title, length]) => (
            <button key={title} aria-pressed={length === span} onClick={() => setSpan(length)}>
              {title}
            </button>
          ))}
        </div>
      </header>
      <div className="chart">
        {chart && spanOf(chart.samples) >= SHORTEST_SPAN ? (
          <Plot chart={chart} limit={usage.pool.max} />
        ) : (
          <Empty title={error ?? 'The chart begins with the next scan.'} />
        )}
      </div>
      <StateLegend counts={{ ...usage.states, unattributed: usage.unattributed_ptys }} />
    </section>
  );
}

function Plot({ chart: { samples, kills }, limit }: { chart: Chart; limit: number }): ReactElement {
  const intervalSecs = useStore((state) => state.snapshot.scan_interval_secs);
  const covered = spanOf(samples);
  const showsLimit = Math.max(...samples.map(totalOf)) >= limit * SHOW_LIMIT_FROM;
  const format = (time: unknown): string =>
    new Date(Number(time)).toLocaleString([], {
      weekday: covered > RANGES['24 hours'] ? 'short' : undefined,
      hour: '2-digit',
      minute: '2-digit',
      second: covered < 10 * MINUTE ? '2-digit' : undefined,
      hourCycle: 'h23',
    });
  return (
    <AreaChart
      responsive
      width="100%"
      height="100%"
      title="Terminals in use over time"
      data={withGaps(samples, Math.max(3000 * intervalSecs, 3 * MINUTE, covered / 100))}
      margin={{ top: 16, right: 12 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="time" type="number" domain={['dataMin', 'dataMax']} tickFormatter={format} />
      <YAxis width={40} allowDecimals={false} domain={[0, showsLimit ? limit : 'auto']} />
      <Tooltip labelFormatter={format} isAnimationActive={false} />
      {SERIES.map((series) => (
        <Area
          key={series}
          dataKey={series}
          stackId="pool"
          type="linear"
          stroke="none"
          fill={`var(--${series})`}
          fillOpacity={0.85}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
      {showsLimit && (
        <ReferenceLine
          y={limit}
          stroke="var(--muted)"
          strokeDasharray="4 4"
          label={{ value: `limit ${limit}`, position: 'insideTopLeft' }}
        />
      )}
      {[...new Map(kills.map(({ time, name }) => [time, name]))].map(([time, name], index, all) => (
        <ReferenceLine
          key={time}
          x={time}
          stroke="var(--text)"
          label={{
            value: index === all.length - 1 ? `${name} ended` : '✕',
            position: 'insideTopRight',
            dy: -18,
          }}
        />
      ))}
    </AreaChart>
  );
}

/** Time asleep, or with Honk off, is left blank instead of being drawn as if it were known. */
function withGaps(samples: Sample[], maxWait: number): Partial<Sample>[] {
  return samples.flatMap((sample, index) =>
    (samples[index + 1]?.time ?? 0) - sample.time > maxWait ? [sample, { time: sample.time + 1 }] : [sample],
  );
}

function spanOf(samples: Sample[]): number {
  return (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);
}
